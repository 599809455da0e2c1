/** Where a run stands, and so what can be done with it. */
import type { FlowColumn, Run, RunStatus } from "../api";

export const COLUMN_OF: Record<Run["state"], FlowColumn> = {
  idle: "open",
  active: "working",
  blocked: "working",
  completed: "done",
  failed: "done",
  cancelled: "done",
  indeterminate: "done",
};

export const hasEnded = (run: RunStatus) => COLUMN_OF[run.state] === "done";

export const awaitsStart = (run: RunStatus) => !run.started && !hasEnded(run);

/** A person who has found out how an unknown run ended can settle it. */
export const canMarkDone = (run: Run) => !hasEnded(run) || run.state === "indeterminate";

/** A message reopens a built-in run, but an outside program that has ended is not listening. */
export const takesMessages = (run: Run) =>
  run.executor === "external" ? !hasEnded(run) : !awaitsStart(run);
