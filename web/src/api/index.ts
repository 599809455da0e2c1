export * from "./cache";
export * from "./client";
export * from "./ids";
export * from "./problem";
export * from "./queries";
export type * from "./schema";
