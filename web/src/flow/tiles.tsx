import { IconClock, IconLayoutKanban, IconLock, IconSubtask } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { memo } from "react";
import type { Gate, Notification, Run } from "../api";
import { speakerOf } from "../chat/speaker";
import { GateIcon, GateLink } from "../gates/GateLink";
import { DismissButton } from "../inbox/DismissButton";
import { destinationOf } from "../inbox/describe";
import { PullRequestLine } from "../repositories/PullRequestLine";
import { RunLink } from "../runs/RunLink";
import { RunMenu } from "../runs/RunMenu";
import { RunStateLabel } from "../runs/state";
import { AgentAvatar, counted, TimeAgo, TimeLeft } from "../ui";
import { Tile, TileLine } from "../ui/Lanes";

export function TaskTile({ item }: { item: Extract<Notification, { kind: "task" }> }) {
  return (
    <Tile>
      <TileLine icon={<IconLayoutKanban size={14} />} end={<DismissButton item={item} size={22} />}>
        New task
      </TileLine>
      <Link {...destinationOf(item)}>{item.prompt}</Link>
      {item.subtaskCount > 0 && (
        <TileLine icon={<IconSubtask size={14} />}>
          {counted(item.subtaskCount, "subtask")}
        </TileLine>
      )}
      <TileLine end={<TimeAgo time={item.createdAt} />}>{item.addedBy}</TileLine>
    </Tile>
  );
}

export function GateTile({ gate, runTitle }: { gate: Gate; runTitle?: string }) {
  return (
    <Tile>
      <TileLine icon={<GateIcon kind={gate.kind} size={14} />}>
        {gate.kind === "approval" ? "Approval" : "Question"}
      </TileLine>
      <GateLink gate={gate} />
      {gate.expiresAt && (
        <TileLine icon={<IconClock size={14} />}>
          <TimeLeft until={gate.expiresAt} />
        </TileLine>
      )}
      <TileLine end={<TimeAgo time={gate.createdAt} />}>{runTitle}</TileLine>
    </Tile>
  );
}

/** Memoised, so that a change to one run of a busy project draws one card. */
export const RunTile = memo(function RunTile({ run }: { run: Run }) {
  const controls = (
    <>
      {run.visibility === "private" && <IconLock size={13} title="Private" />}
      <RunMenu run={run} size={22} />
    </>
  );
  return (
    <Tile>
      <TileLine icon={<RunStateLabel run={run} />} end={controls} />
      <RunLink run={run} />
      {run.pullRequest && <PullRequestLine projectId={run.projectId} reported={run.pullRequest} />}
      <TileLine
        icon={<AgentAvatar agentId={run.agentId} name={speakerOf(run)} size={16} />}
        end={<TimeAgo time={run.updatedAt} />}
      >
        {speakerOf(run)}
      </TileLine>
    </Tile>
  );
});
