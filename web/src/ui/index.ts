export * from "./Confirm";
export * from "./Diff";
export * from "./Page";
export * from "./states";
export * from "./TimeAgo";
export * from "./avatars";
export * from "./FormDialog";
export * from "./Rows";
