import type { Run } from "../api";

export function latestFirst(runs: Run[]): Run[] {
  return runs.toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
}
