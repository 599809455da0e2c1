/** An agent as one thing: its files, its configuration, its memory and its runs, with its chat. */
import { Badge, Button, Group, Text } from "@mantine/core";
import { IconSparkles } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearch } from "@tanstack/react-router";
import { isRefusal, type AgentDetail } from "../api";
import { ChatBeside } from "../chat/ChatBeside";
import { DocumentChat } from "../chat/DocumentChat";
import { AgentAvatar, EmptyState, lazily, LinkTabs, Loaded, LoadingState, PageHeader } from "../ui";
import { AgentMenu } from "./AgentMenu";
import { AgentLink, TABS } from "./links";
import { agentQuery, useLiveAgent } from "./queries";

const MemoryTab = lazily(async () => (await import("./MemoryTab")).MemoryTab, <LoadingState />);

const RunsTab = lazily(async () => (await import("./RunsTab")).RunsTab, <LoadingState />);

const FilesTab = lazily(async () => (await import("./files/FilesTab")).FilesTab, <LoadingState />);

const ConfigTab = lazily(
  async () => (await import("./config/ConfigTab")).ConfigTab,
  <LoadingState />,
);

const FROM = "/app/agents/$agentId";

const CONTENTS = {
  files: { label: "Files", Content: FilesTab },
  config: { label: "Config", Content: ConfigTab },
  memory: { label: "Memory", Content: MemoryTab },
  runs: { label: "Runs", Content: RunsTab },
};

export function AgentPage() {
  const { agentId } = useParams({ from: FROM });
  const query = useQuery(agentQuery(agentId));
  useLiveAgent(agentId);
  const agent = query.data;
  const gone = isRefusal(query.error);

  if (gone && !agent) return <Missing />;
  if (!agent) {
    return (
      <>
        <PageHeader title="Agent" />
        <Loaded query={query}>{() => null}</Loaded>
      </>
    );
  }
  return (
    <ChatBeside key={agentId} chat={<DocumentChat documentId={agent.documentId} agent={agent} />}>
      <AgentView agent={agent} gone={gone} />
    </ChatBeside>
  );
}

/** Of an agent that is `gone` only the editor stays, which offers any text that was not saved. */
function AgentView({ agent, gone }: { agent: AgentDetail; gone: boolean }) {
  const search = useSearch({ from: FROM });
  const current = TABS.find((tab) => tab === search.tab) ?? "files";
  const { Content } = CONTENTS[gone ? "config" : current];
  const title = (
    <Group component="span" gap={8} wrap="nowrap">
      <AgentAvatar agentId={agent.agentId} name={agent.name} />
      <Text span inherit truncate>
        {agent.name}
      </Text>
    </Group>
  );
  return (
    <>
      <PageHeader title={title}>
        {!agent.enabled && <Badge color="gray">Off</Badge>}
        <Badge variant="default" c="dimmed" visibleFrom="sm">
          {agent.scope === "user" ? "Only you" : "Organisation"}
        </Badge>
        {!gone && <AgentMenu agent={agent} />}
      </PageHeader>
      {!gone && (
        <LinkTabs label="Agent" underHeader>
          {TABS.map((tab) => (
            <AgentLink
              key={tab}
              agentId={agent.agentId}
              tab={tab}
              aria-current={tab === current ? "page" : undefined}
            >
              {CONTENTS[tab].label}
            </AgentLink>
          ))}
        </LinkTabs>
      )}
      <Content agent={agent} gone={gone} />
    </>
  );
}

function Missing() {
  const all = (
    <Button variant="default" component={Link} to="/agents">
      See your agents
    </Button>
  );
  return (
    <>
      <PageHeader title="Agent" />
      <EmptyState icon={IconSparkles} title="This agent is not here" action={all}>
        It was deleted, or it is someone else’s.
      </EmptyState>
    </>
  );
}
