/** An agent as one thing: its files, its configuration, its memory and its runs, with its chat. */
import { Badge, Button, Group, Text } from "@mantine/core";
import { IconSparkles } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearch } from "@tanstack/react-router";
import { isRefusal, type AgentDetail } from "../api";
import { ChatBeside } from "../chat/ChatBeside";
import { DocumentChat } from "../chat/DocumentChat";
import { DocumentPage } from "../editor/DocumentPage";
import { AgentAvatar, EmptyState, LinkTabs, Loaded, PageHeader } from "../ui";
import { AgentMenu } from "./AgentMenu";
import { ConfigTab } from "./config/ConfigTab";
import { FilesTab } from "./files/FilesTab";
import { AgentLink, TABS } from "./links";
import { MemoryTab } from "./MemoryTab";
import { agentQuery, useLiveAgent } from "./queries";
import { RunsTab } from "./RunsTab";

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

  if (isRefusal(query.error)) {
    // Its document knows whether this browser still holds unsent edits, and offers them.
    if (agent) return <DocumentPage documentId={agent.documentId} />;
    return <Missing />;
  }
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
      <AgentView agent={agent} />
    </ChatBeside>
  );
}

function AgentView({ agent }: { agent: AgentDetail }) {
  const search = useSearch({ from: FROM });
  const current = TABS.find((tab) => tab === search.tab) ?? "files";
  const { Content } = CONTENTS[current];
  const title = (
    <Group component="span" gap={8} wrap="nowrap">
      <AgentAvatar name={agent.name} avatar={agent.avatar} />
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
        <AgentMenu agent={agent} />
      </PageHeader>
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
      <Content agent={agent} />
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
