import { Badge, Button, Group, Text, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconFileImport, IconPlus, IconSearch, IconSparkles } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { allAgentsQuery, api, rawBody, unwrap, type AgentSummary } from "../api";
import { useImport } from "../files/Import";
import { pickFiles } from "../files/incoming";
import { useTopic } from "../live";
import { Starters } from "../playbooks/Starters";
import {
  AgentAvatar,
  counted,
  EmptyState,
  Loaded,
  PageBody,
  PageHeader,
  Section,
  TimeAgo,
  useShown,
} from "../ui";
import classes from "./AgentsPage.module.css";
import { AgentLink } from "./links";
import { NewAgent } from "./NewAgent";
import { FOLDERS } from "./queries";

async function importAgent(name: string, content: Blob) {
  const request = { params: { query: { name } }, ...rawBody(content) };
  return (await unwrap(api.POST("/agents/import", request))).documentId;
}

export function AgentsPage() {
  useTopic("files:user");
  useTopic("files:organisation");
  const [creating, { open, close }] = useDisclosure();
  const importer = useImport();
  const importFiles = () =>
    importer.start({
      files: pickFiles({ multiple: true, accept: ".md,.markdown,.txt" }),
      send: importAgent,
    });
  const first = (
    <Button variant="default" onClick={open}>
      Make your first agent
    </Button>
  );
  return (
    <>
      <PageHeader title="Agents">
        <Button variant="default" leftSection={<IconFileImport size={14} />} onClick={importFiles}>
          Import
        </Button>
        <Button leftSection={<IconPlus size={14} />} onClick={open}>
          New agent
        </Button>
      </PageHeader>
      <Loaded query={useQuery(allAgentsQuery)}>
        {(agents) => (
          <PageBody width={1040}>
            {agents.length === 0 && (
              <EmptyState icon={IconSparkles} title="No agents yet" action={first}>
                An agent is a document of instructions that you can edit and talk to. Start a new
                one, import Markdown agent files, or add a starter.
              </EmptyState>
            )}
            <Folders agents={agents} />
            <Starters agents={agents} />
          </PageBody>
        )}
      </Loaded>
      {creating && <NewAgent onClose={close} />}
      {importer.progress}
    </>
  );
}

/** Up to this many agents are taken in at a glance. */
const FEW = 9;

function Folders({ agents }: { agents: AgentSummary[] }) {
  const [text, setText] = useInputState("");
  const wanted = text.trim().toLowerCase();
  const found = agents.filter(({ name, description }) =>
    [name, description].some((it) => it?.toLowerCase().includes(wanted)),
  );
  return (
    <>
      {(agents.length > FEW || text) && (
        <TextInput
          type="search"
          mb="lg"
          maw={320}
          aria-label="Filter agents"
          placeholder="Filter by name or description"
          leftSection={<IconSearch size={14} />}
          value={text}
          onChange={setText}
        />
      )}
      {wanted && found.length === 0 && (
        <EmptyState icon={IconSearch} title="No agent matches">
          Try fewer or different words.
        </EmptyState>
      )}
      {FOLDERS.map(({ value, label }) => (
        <Folder key={value} label={label} agents={found.filter(({ folder }) => folder === value)} />
      ))}
    </>
  );
}

function Folder({ label, agents }: { label: string; agents: AgentSummary[] }) {
  const [shown, more] = useShown(agents.toSorted((a, b) => a.name.localeCompare(b.name)));
  if (agents.length === 0) return null;
  return (
    <Section title={label}>
      <ul className={classes.grid}>
        {shown.map((agent) => (
          <AgentCard key={agent.agentId} agent={agent} />
        ))}
      </ul>
      {more}
    </Section>
  );
}

function AgentCard({ agent }: { agent: AgentSummary }) {
  const { agentId, name, description, runCount7d, runCount30d, lastRunAt } = agent;
  return (
    <li>
      <AgentLink agentId={agentId} className={classes.card}>
        <AgentAvatar agentId={agentId} name={name} size={32} />
        <div>
          <Group gap={6} wrap="nowrap">
            <Text fw={550} lh={1.3} truncate>
              {name}
            </Text>
            {!agent.enabled && (
              <Badge color="gray" flex="none">
                Off
              </Badge>
            )}
          </Group>
          <Text size="xs" c="dimmed" truncate>
            {audienceOf(agent)}
          </Text>
        </div>
        <Text size="sm" c="dimmed" lineClamp={2} className={classes.description}>
          {description || "No description."}
        </Text>
        <div className={classes.activity}>
          {lastRunAt ? (
            <>
              <span>
                {counted(runCount7d, "run")} in 7 days · {runCount30d} in 30
              </span>
              <TimeAgo time={lastRunAt} />
            </>
          ) : (
            "No runs yet"
          )}
        </div>
      </AgentLink>
    </li>
  );
}

function audienceOf({ scope, shadows, shadowedBy }: AgentSummary): string {
  if (shadows) return "Only you · used in place of the organisation’s";
  if (shadowedBy) return "Organisation · your own is used in its place";
  return scope === "user" ? "Only you" : "Organisation";
}
