import { Button, Code, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlugConnected } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useMe } from "../api";
import { AllowedHosts } from "../settings/AllowedHosts";
import { EmptyState, Loaded, Rows, Section } from "../ui";
import { mcpServersQuery } from "./queries";
import { ServerDialog } from "./ServerDialog";
import { ServerRow } from "./ServerRow";

export function McpSettings() {
  return (
    <>
      <Servers />
      <AllowedHosts />
      <OwnAddress />
    </>
  );
}

function Servers() {
  const { admin } = useMe();
  const servers = useQuery(mcpServersQuery);
  const [adding, { open, close }] = useDisclosure();
  const empty = (
    <EmptyState icon={IconPlugConnected} title="No MCP server is registered">
      {admin ? "Allow its host below, then add it." : "Ask an admin to add one."}
    </EmptyState>
  );
  return (
    <Section
      title="MCP servers"
      description="Agents get their tools through Connections. Each call waits for approval, unless its tool is always allowed."
      action={admin && <Button onClick={open}>Add server</Button>}
    >
      <Loaded query={servers}>
        {(items) => (
          <>
            <Rows empty={empty}>
              {items.map((server) => (
                <ServerRow key={server.name} server={server} />
              ))}
            </Rows>
            {adding && <ServerDialog taken={items.map(({ name }) => name)} onClose={close} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function OwnAddress() {
  const headers = { Authorization: "Bearer YOUR_TOKEN" };
  const crewroom = { type: "http", url: `${location.origin}/mcp`, headers };
  return (
    <Section
      title="Use Crewroom from an MCP client"
      description="It can read and edit your documents, report runs and ask you through the bell."
    >
      <Stack gap={6}>
        <Code block>{JSON.stringify({ mcpServers: { crewroom } }, null, 2)}</Code>
        <Text size="xs" c="dimmed">
          Make its token under{" "}
          <Link to="/settings/$section" params={{ section: "tokens" }} style={{ color: "inherit" }}>
            API tokens
          </Link>
          .
        </Text>
      </Stack>
    </Section>
  );
}
