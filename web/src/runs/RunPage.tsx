import { Anchor, Badge, Text } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearch } from "@tanstack/react-router";
import { api, isRefusal, runKey, unwrap, useProject, type Run } from "../api";
import { Chat } from "../chat/Chat";
import { ChatBeside, ChatHeader } from "../chat/ChatBeside";
import { speakerOf } from "../chat/speaker";
import { useFlow } from "../live";
import { EmptyState, Loaded, PageHeader } from "../ui";
import { Decision } from "./Decision";
import { RunMenu } from "./RunMenu";
import { RunStateLabel } from "./state";

/** A run's chat. With `?gate=`, that gate's decision comes first and the chat moves beside it. */
export function RunPage() {
  const from = "/app/projects/$projectId/runs/$runId";
  const path = useParams({ from });
  const { gate } = useSearch({ from });
  const { denied } = useFlow(path.projectId);
  const query = useQuery({
    queryKey: runKey(path.projectId, path.runId),
    queryFn: () => unwrap(api.GET("/projects/{projectId}/runs/{runId}", { params: { path } })),
    staleTime: 0,
  });
  const run = query.data;

  if (denied || isRefusal(query.error)) {
    return (
      <>
        <PageHeader title="Run" />
        <EmptyState icon={IconLock} title="This run is not available">
          It is private to someone else, or you are not a member of its project.
        </EmptyState>
      </>
    );
  }
  if (!run || !gate) {
    return (
      <>
        {run ? <RunHeader run={run} /> : <PageHeader title="Run" />}
        <Loaded query={query}>
          {({ rootSessionId }) => <Chat key={rootSessionId} threadId={rootSessionId} />}
        </Loaded>
      </>
    );
  }
  const chat = (
    <>
      <ChatHeader name={speakerOf(run)} />
      <Chat key={run.rootSessionId} threadId={run.rootSessionId} reviewing={gate} />
    </>
  );
  return (
    <ChatBeside chat={chat}>
      <RunHeader run={run} />
      <Decision key={gate} run={run} requestId={gate} />
    </ChatBeside>
  );
}

function RunHeader({ run }: { run: Run }) {
  const { projectId } = run;
  const project = useProject(projectId);
  const title = (
    <>
      <Text span inherit c="dimmed" fw={450} visibleFrom="sm">
        <Anchor
          c="inherit"
          renderRoot={(props) => (
            <Link to="/projects/$projectId/flow" params={{ projectId }} {...props} />
          )}
        >
          {project?.name}
        </Anchor>
        <Text span inherit mx={8}>
          /
        </Text>
      </Text>
      {run.title}
    </>
  );
  return (
    <PageHeader title={title}>
      <RunStateLabel state={run.state} />
      <Badge variant="default" c="dimmed" ml={6} visibleFrom="sm">
        {run.visibility === "private" ? "Private" : "Shared"}
      </Badge>
      <RunMenu run={run} />
    </PageHeader>
  );
}
