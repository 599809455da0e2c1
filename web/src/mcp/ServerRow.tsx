import { ActionIcon, Button, Modal, Switch, Text, Tooltip } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPencil, IconPlugConnected, IconRefresh, IconTerminal2 } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, reread, useMe, type McpServer, type McpTool } from "../api";
import { RemoveButton } from "../settings/RemoveButton";
import { counted, Row, Rows } from "../ui";
import { mcpServersQuery } from "./queries";
import { ServerDialog } from "./ServerDialog";

const { queryKey } = mcpServersQuery;

export function ServerRow({ server }: { server: McpServer }) {
  const { name, origin, tools, problem } = server;
  const { admin } = useMe();
  const [showingTools, toolList] = useDisclosure();
  const Icon = origin === null ? IconTerminal2 : IconPlugConnected;
  const allowed = tools.filter((tool) => tool.alwaysAllowed).length;
  const detail = (
    <>
      {origin ?? "Set in the configuration file"}
      {allowed > 0 && ` · ${allowed} always allowed`}
      {problem && (
        <Text inherit c="var(--cr-danger)" style={{ whiteSpace: "normal" }}>
          {problem}
        </Text>
      )}
    </>
  );
  return (
    <Row icon={<Icon size={18} color="var(--cr-muted)" />} title={name} detail={detail}>
      {!problem && (
        <Button variant="default" disabled={tools.length === 0} onClick={toolList.open}>
          {counted(tools.length, "tool")}
        </Button>
      )}
      {admin && <Actions server={server} />}
      <Modal opened={showingTools} title={`Tools of ${name}`} onClose={toolList.close} size={640}>
        <Text size="sm" c="dimmed" mb="sm">
          Every agent that has an always allowed tool calls it without asking, in every member’s
          runs. {!admin && "Admins choose them."}
        </Text>
        <Rows>
          {tools.map((tool) => (
            <ToolRow key={tool.name} server={name} tool={tool} />
          ))}
        </Rows>
      </Modal>
    </Row>
  );
}

function Actions({ server: { name, origin } }: { server: McpServer }) {
  const params = { path: { name } };
  const [editing, { open, close }] = useDisclosure();
  const refresh = useMutation({
    mutationFn: () => api.POST("/mcp-servers/{name}/refresh", { params }),
    onSuccess: () => reread(queryKey),
  });
  return (
    <>
      <Tooltip label="List its tools again">
        <ActionIcon
          aria-label={`Refresh ${name}`}
          loading={refresh.isPending}
          onClick={() => refresh.mutate()}
        >
          <IconRefresh size={16} />
        </ActionIcon>
      </Tooltip>
      {origin !== null && (
        <>
          <Tooltip label="Change its address">
            <ActionIcon aria-label={`Change ${name}`} onClick={open}>
              <IconPencil size={16} />
            </ActionIcon>
          </Tooltip>
          <RemoveButton
            action="Remove"
            name={name}
            from={queryKey}
            remove={() => api.DELETE("/mcp-servers/{name}", { params })}
          >
            Agents lose its tools. Its headers, and all approvals of its tools, are deleted.
          </RemoveButton>
        </>
      )}
      {editing && <ServerDialog existing={name} onClose={close} />}
    </>
  );
}

function ToolRow({ server, tool }: { server: string; tool: McpTool }) {
  const { admin } = useMe();
  const set = useMutation({
    mutationFn: (alwaysAllowed: boolean) =>
      api.PUT("/mcp-servers/{name}/tools/{tool}", {
        params: { path: { name: server, tool: tool.name } },
        body: { alwaysAllowed },
      }),
    onSuccess: () => reread(queryKey),
  });
  const checked = set.isPending ? set.variables : tool.alwaysAllowed;
  return (
    <Row title={tool.name} detail={<span title={tool.description}>{tool.description}</span>}>
      {checked ? "Always allowed" : "Asks"}
      <Switch
        aria-label={`Always allow ${tool.name}`}
        disabled={!admin}
        checked={checked}
        onChange={(event) => set.mutate(event.target.checked)}
      />
    </Row>
  );
}
