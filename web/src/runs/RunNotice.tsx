import { Button } from "@mantine/core";
import { canContribute, useProject, type Run, type Turn } from "../api";
import { Callout } from "../ui";
import { awaitsStart, takesMessages } from "./stages";
import { labelOf, RunStateIcon } from "./state";
import { useRunAction } from "./useRun";

/** Says, at the foot of a chat, why its run is not going on. */
export function RunNotice({ run, turn }: { run: Run; turn: Turn | null }) {
  const project = useProject(run.projectId);
  const action = useRunAction(run);
  const icon = <RunStateIcon state={run.state} size={16} />;
  if (awaitsStart(run)) {
    const start = canContribute(project) && (
      <Button loading={action.isPending} onClick={() => action.mutate("start")}>
        {action.isError ? "Retry start" : "Start"}
      </Button>
    );
    return (
      <Callout icon={icon} action={start}>
        This run has not started. The agent reads its first message once it does.
      </Callout>
    );
  }
  // A failed turn shows its own cause, beside Retry.
  if (run.failure && turn?.state !== "failed") {
    return (
      <Callout icon={icon} tone={run.state === "failed" ? "danger" : "attention"}>
        {labelOf(run)}: {run.failure.detail}
      </Callout>
    );
  }
  if (takesMessages(run)) return null;
  return <Callout icon={icon}>This run has ended, and takes no more messages.</Callout>;
}
