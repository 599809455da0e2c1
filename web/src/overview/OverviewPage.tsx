import { useMe } from "../api";
import { speakerOf } from "../chat/speaker";
import { NotificationList } from "../inbox/NotificationList";
import { useFlow } from "../live";
import { latestFirst } from "../runs/order";
import { RunLink } from "../runs/RunLink";
import { StartChat } from "../runs/StartChat";
import { RunStateLabel } from "../runs/state";
import { AgentAvatar, PageBody, PageHeader, Row, Rows, Section, TimeAgo } from "../ui";
import { GettingStarted } from "./GettingStarted";

export function OverviewPage() {
  const { personalProjectId } = useMe();
  return (
    <>
      <PageHeader title="Overview" />
      <PageBody>
        <GettingStarted />
        <Section title="New chat">
          <StartChat firstProjectId={personalProjectId} />
        </Section>
        <Section title="Needs you">
          <NotificationList />
        </Section>
        <RecentChats projectId={personalProjectId} />
      </PageBody>
    </>
  );
}

function RecentChats({ projectId }: { projectId: string }) {
  const runs = latestFirst(useFlow(projectId).state?.runs ?? []).slice(0, 5);
  if (runs.length === 0) return null;
  return (
    <Section title="Recent personal chats">
      <Rows>
        {runs.map((run) => (
          <Row
            key={run.runId}
            icon={<AgentAvatar agentId={run.agentId} name={speakerOf(run)} />}
            title={<RunLink run={run} />}
            detail={
              <>
                {speakerOf(run)} · <TimeAgo time={run.updatedAt} />
              </>
            }
          >
            <RunStateLabel run={run} />
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
