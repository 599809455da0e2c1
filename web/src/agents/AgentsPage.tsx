import { Button, FileButton, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconFileImport, IconPlus, IconSparkles } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { useRef } from "react";
import { agentsQuery, api, rawBody, unwrap, type AgentSummary } from "../api";
import { useTopic } from "../live";
import { AgentAvatar, EmptyState, Loaded, PageBody, PageHeader } from "../ui";
import classes from "./AgentsPage.module.css";
import { NewAgent } from "./NewAgent";

export function AgentsPage() {
  useTopic("files:user");
  useTopic("files:organisation");
  const [creating, { open, close }] = useDisclosure();
  const navigate = useNavigate();
  const openAgent = ({ documentId }: AgentSummary) =>
    void navigate({ to: "/documents/$documentId", params: { documentId } });
  return (
    <>
      <PageHeader title="Agents">
        <ImportButton onImported={openAgent} />
        <Button leftSection={<IconPlus size={14} />} onClick={open}>
          New agent
        </Button>
      </PageHeader>
      <Loaded query={useQuery(agentsQuery)}>
        {(agents) =>
          agents.length === 0 ? (
            <EmptyState
              icon={IconSparkles}
              title="No agents yet"
              action={
                <Button variant="default" onClick={open}>
                  Make your first agent
                </Button>
              }
            >
              An agent is a document of instructions that you can edit and talk to. Start a new one,
              or import a Markdown agent file.
            </EmptyState>
          ) : (
            <PageBody width={1040}>
              <ul className={classes.grid}>
                {agents.map((agent) => (
                  <AgentCard key={agent.agentId} agent={agent} />
                ))}
              </ul>
            </PageBody>
          )
        }
      </Loaded>
      {creating && <NewAgent onCreated={openAgent} onClose={close} />}
    </>
  );
}

function AgentCard({
  agent: { name, description, documentId, documentPath },
}: {
  agent: AgentSummary;
}) {
  return (
    <li>
      <Link to="/documents/$documentId" params={{ documentId }} className={classes.card}>
        <AgentAvatar name={name} size={32} />
        <div>
          <Text fw={550} lh={1.3} truncate>
            {name}
          </Text>
          <Text size="xs" c="dimmed">
            {documentPath.startsWith("user/") ? "Only you" : "Organisation"}
          </Text>
        </div>
        <Text size="sm" c="dimmed" lineClamp={3} className={classes.description}>
          {description || "No description."}
        </Text>
      </Link>
    </li>
  );
}

function ImportButton({ onImported }: { onImported: (agent: AgentSummary) => void }) {
  const reset = useRef<() => void>(null);
  const upload = useMutation({
    mutationFn: (file: File) =>
      unwrap(
        api.POST("/agents/import", { params: { query: { name: file.name } }, ...rawBody(file) }),
      ),
    onSuccess: onImported,
    // Without this, choosing the same file again after fixing it would do nothing.
    onSettled: () => reset.current?.(),
  });
  return (
    <FileButton
      accept=".md,.markdown,.txt"
      resetRef={reset}
      onChange={(file) => file && upload.mutate(file)}
    >
      {(props) => (
        <Button
          variant="default"
          leftSection={<IconFileImport size={14} />}
          loading={upload.isPending}
          {...props}
        >
          Import file
        </Button>
      )}
    </FileButton>
  );
}
