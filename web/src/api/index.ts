export * from "./cache";
export * from "./client";
export * from "./ids";
export { hasCode, isRefusal, Problem } from "./problem";
export * from "./queries";
export type * from "./schema";
