import { canContribute, useProject, type Run, type Turn } from "../api";
import { Callout } from "../ui";
import { awaitsStart, takesMessages } from "./stages";
import { StartButton } from "./StartButton";
import { labelOf, RunStateIcon } from "./state";

/** Says, at the foot of a chat, why its run is not going on. */
export function RunNotice({ run, turn }: { run: Run; turn: Turn | null }) {
  const project = useProject(run.projectId);
  const icon = <RunStateIcon state={run.state} size={16} />;
  if (awaitsStart(run)) {
    const start = canContribute(project) && <StartButton run={run} />;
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
