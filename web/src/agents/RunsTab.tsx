import { IconPlayerPlay } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { api, unwrap, useProject, type AgentDetail, type Run } from "../api";
import { RunCharts } from "../charts/RunCharts";
import { Paged, paging } from "../files/Paged";
import { FiringsWithoutRun } from "../playbooks/sources/firings";
import { RunLink } from "../runs/RunLink";
import { RunStateLabel } from "../runs/state";
import { EmptyState, PageBody, Row, Rows, Section, TimeAgo } from "../ui";
import { runsKey } from "./queries";

export function RunsTab({ agent: { agentId } }: { agent: AgentDetail }) {
  const runs = useInfiniteQuery({
    ...paging,
    queryKey: runsKey(agentId),
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET("/agents/{agentId}/runs", { params: { path: { agentId }, query: { cursor } } }),
      ),
  });
  const empty = (
    <EmptyState icon={IconPlayerPlay} title="No runs yet">
      The first message of a chat starts one, and so does a trigger.
    </EmptyState>
  );
  return (
    <PageBody>
      <FiringsWithoutRun agentId={agentId} />
      {runs.data?.pages[0]?.items[0] && <RunCharts of={{ agentId }} height={84} />}
      <Section title="Runs" description="Your own, and those that are shared with your projects.">
        <Paged query={runs}>
          {(items) => (
            <Rows empty={empty}>
              {items.map((run) => (
                <RunRow key={run.runId} run={run} />
              ))}
            </Rows>
          )}
        </Paged>
      </Section>
    </PageBody>
  );
}

function RunRow({ run }: { run: Run }) {
  const project = useProject(run.projectId);
  const detail = (
    <>
      {run.visibility === "private" ? "Private" : project?.name} · <TimeAgo time={run.updatedAt} />
    </>
  );
  return (
    <Row title={<RunLink run={run} />} detail={detail}>
      <RunStateLabel run={run} />
    </Row>
  );
}
