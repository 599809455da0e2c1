import { IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Gate, Run } from "../api";
import { speakerOf } from "../chat/speaker";
import { GateIcon, GateLink } from "../gates/GateLink";
import type { FlowState } from "../live";
import { latestFirst } from "../runs/order";
import { RunLink } from "../runs/RunLink";
import { RunMenu } from "../runs/RunMenu";
import { RunStateIcon, RunStateLabel } from "../runs/state";
import { AgentAvatar, TimeAgo } from "../ui";
import classes from "./Columns.module.css";

const RUN_COLUMNS: { title: string; states: [Run["state"], ...Run["state"][]]; empty: string }[] = [
  { title: "Open", states: ["idle"], empty: "Chats that are between turns." },
  { title: "Working", states: ["active", "blocked"], empty: "Runs that an agent is working on." },
  {
    title: "Done",
    states: ["completed", "failed", "cancelled", "indeterminate"],
    empty: "Runs that have ended.",
  },
];

export function Columns({ flow: { gates, runs } }: { flow: FlowState }) {
  const sorted = latestFirst(runs);
  return (
    <div className={classes.board}>
      <Column
        title="Needs input"
        icon={<GateIcon kind="approval" size={14} />}
        empty="Questions and approvals that wait for a person."
      >
        {gates.map((gate) => (
          <GateTile
            key={gate.requestId}
            gate={gate}
            run={runs.find((run) => run.runId === gate.runId)}
          />
        ))}
      </Column>
      {RUN_COLUMNS.map(({ title, states, empty }) => (
        <Column key={title} title={title} icon={<RunStateIcon state={states[0]} />} empty={empty}>
          {sorted
            .filter((run) => states.includes(run.state))
            .map((run) => (
              <RunTile key={run.runId} run={run} />
            ))}
        </Column>
      ))}
    </div>
  );
}

interface ColumnProps {
  title: string;
  icon: ReactNode;
  empty: string;
  children: ReactNode[];
}

function Column({ title, icon, empty, children }: ColumnProps) {
  return (
    <section aria-label={title} className={classes.column}>
      <h2>
        {icon} {title} <span>{children.length}</span>
      </h2>
      {children.length > 0 ? <ul>{children}</ul> : <p>{empty}</p>}
    </section>
  );
}

function GateTile({ gate, run }: { gate: Gate; run?: Run }) {
  return (
    <li className={classes.tile}>
      <div className={classes.meta}>
        <GateIcon kind={gate.kind} size={14} />
        <span className={classes.grow}>{gate.kind === "approval" ? "Approval" : "Question"}</span>
      </div>
      <GateLink gate={gate} />
      <div className={classes.meta}>
        <span className={classes.grow}>{run?.title}</span>
        <TimeAgo time={gate.createdAt} />
      </div>
    </li>
  );
}

function RunTile({ run }: { run: Run }) {
  return (
    <li className={classes.tile}>
      <div className={classes.meta}>
        <RunStateLabel state={run.state} />
        <span className={classes.grow} />
        {run.visibility === "private" && <IconLock size={13} title="Private" />}
        <RunMenu run={run} size={22} />
      </div>
      <RunLink run={run} />
      <div className={classes.meta}>
        <AgentAvatar name={speakerOf(run)} size={16} />
        <span className={classes.grow}>{speakerOf(run)}</span>
        <TimeAgo time={run.updatedAt} />
      </div>
    </li>
  );
}
