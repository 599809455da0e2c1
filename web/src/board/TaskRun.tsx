import { Link } from "@tanstack/react-router";
import type { Task } from "../api";
import { speakerOf } from "../chat/speaker";
import { useFlow } from "../live";
import { RunStateLabel } from "../runs/state";
import { useRun } from "../runs/useRun";
import { AgentAvatar } from "../ui";
import classes from "./Board.module.css";

/** The run that a task was handed to, and how it stands now. */
export function TaskRun({ task: { projectId, runId } }: { task: Task }) {
  return runId && <Handed projectId={projectId} runId={runId} />;
}

function Handed(params: { projectId: string; runId: string }) {
  const flow = useFlow(params.projectId).state;
  const recent = flow?.runs.find(({ runId }) => runId === params.runId);
  const older = useRun(params.projectId, flow && !recent ? params.runId : undefined).data;
  const run = recent ?? older;
  if (!run) return null;
  return (
    <div>
      <Link
        to="/projects/$projectId/runs/$runId"
        params={params}
        draggable={false}
        className={classes.run}
      >
        <AgentAvatar agentId={run.agentId} name={speakerOf(run)} size={16} />
        <span>{speakerOf(run)}</span>
        <RunStateLabel run={run} />
      </Link>
    </div>
  );
}
