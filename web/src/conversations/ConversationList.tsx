import { Button } from "@mantine/core";
import { IconLock, IconMessage } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { canContribute, useProject, type RunStatus } from "../api";
import { Paged } from "../files/Paged";
import { RunLink } from "../runs/RunLink";
import { StartButton } from "../runs/StartButton";
import { awaitsStart } from "../runs/stages";
import { labelOf, RunStateIcon } from "../runs/state";
import { EmptyState, Row, Rows, Section, TimeAgo } from "../ui";
import { conversationsQuery } from "./queries";

export function ConversationList() {
  const empty = (
    <EmptyState icon={IconMessage} title="No conversations yet">
      The chats that you start are listed here, for you alone.
    </EmptyState>
  );
  return (
    <Section title="My conversations">
      <Paged query={useInfiniteQuery(conversationsQuery)}>
        {(conversations) => (
          <Rows empty={empty}>
            {conversations.map((it) =>
              it.access === "available" ? (
                <Available key={it.conversationId} run={it} createdAt={it.createdAt} />
              ) : (
                <Row
                  key={it.conversationId}
                  icon={<IconLock size={16} color="var(--cr-muted)" aria-hidden />}
                  title="Unavailable"
                  detail={<TimeAgo time={it.createdAt} />}
                />
              ),
            )}
          </Rows>
        )}
      </Paged>
    </Section>
  );
}

function Available({ run, createdAt }: { run: RunStatus; createdAt: string }) {
  const { projectId, runId } = run;
  const project = useProject(projectId);
  return (
    <Row
      icon={<RunStateIcon state={run.state} size={16} />}
      title={<RunLink run={run} />}
      detail={
        <>
          {labelOf(run)} · {project?.name} · <TimeAgo time={createdAt} />
        </>
      }
    >
      {awaitsStart(run) && canContribute(project) && <StartButton run={run} />}
      <Button
        variant="default"
        px={10}
        renderRoot={(props) => (
          <Link to="/projects/$projectId/runs/$runId" params={{ projectId, runId }} {...props} />
        )}
      >
        Open
      </Button>
    </Row>
  );
}
