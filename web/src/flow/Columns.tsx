/** Flow has no store of its own. Each column is a view of the inbox, the gates or the runs. */
import { IconInbox } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { GateIcon } from "../gates/GateLink";
import { loadMoreRuns, useInbox, type FlowState } from "../live";
import { latestFirst } from "../runs/order";
import { COLUMN_OF } from "../runs/stages";
import { RunStateIcon } from "../runs/state";
import { CARDS_AT_ONCE, Lane, Lanes, ShowMore } from "../ui/Lanes";
import { GateTile, RunTile, TaskTile } from "./tiles";

const RUN_COLUMNS = [
  { column: "open", title: "Open", icon: "idle", empty: "Chats that are between turns." },
  { column: "working", title: "Working", icon: "active", empty: "Runs that an agent is on now." },
  { column: "done", title: "Done", icon: "completed", empty: "Runs that have ended." },
] as const;

export function Columns({ projectId, flow }: { projectId: string; flow: FlowState }) {
  const inbox = useInbox().state?.notifications ?? [];
  const runs = latestFirst(flow.runs);
  const titles = new Map(runs.map((run) => [run.runId, run.title]));
  return (
    <Lanes>
      <Column
        title="Needs attention"
        icon={<IconInbox size={14} color="var(--cr-accent)" aria-hidden />}
        empty="Tasks that others have added to the Board."
      >
        {inbox
          .filter((item) => item.kind === "task")
          .filter((item) => item.projectId === projectId)
          .map((item) => (
            <TaskTile key={item.id} item={item} />
          ))}
      </Column>
      <Column
        title="Needs input"
        icon={<GateIcon kind="approval" size={14} />}
        empty="Questions and approvals that wait for a person."
      >
        {flow.gates.map((gate) => (
          <GateTile key={gate.requestId} gate={gate} runTitle={titles.get(gate.runId)} />
        ))}
      </Column>
      {RUN_COLUMNS.map(({ column, title, icon, empty }) => {
        const cursor = flow.nextCursors[column];
        return (
          <Column
            key={column}
            title={title}
            icon={<RunStateIcon state={icon} />}
            empty={empty}
            loadMore={cursor ? () => loadMoreRuns(projectId, column, cursor) : undefined}
          >
            {runs
              .filter((run) => COLUMN_OF[run.state] === column)
              .map((run) => (
                <RunTile key={run.runId} run={run} />
              ))}
          </Column>
        );
      })}
    </Lanes>
  );
}

interface ColumnProps {
  title: string;
  icon: ReactNode;
  empty: string;
  /** Given while the server has more than these. */
  loadMore?: () => Promise<void>;
  children: ReactNode[];
}

function Column({ loadMore, children, ...lane }: ColumnProps) {
  const [shown, setShown] = useState(CARDS_AT_ONCE);
  const more = useMutation({
    async mutationFn() {
      if (children.length < shown + CARDS_AT_ONCE) await loadMore?.();
      setShown(shown + CARDS_AT_ONCE);
    },
  });
  const footer = (loadMore || children.length > shown) && (
    <ShowMore loading={more.isPending} onClick={() => more.mutate()} />
  );
  return (
    <Lane {...lane} count={`${children.length}${loadMore ? "+" : ""}`} footer={footer}>
      {children.slice(0, shown)}
    </Lane>
  );
}
