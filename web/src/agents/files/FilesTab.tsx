import { Button } from "@mantine/core";
import { IconFiles } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import type { AgentDetail } from "../../api";
import { EmptyState, Loaded } from "../../ui";
import { AgentLink } from "../links";
import { outputsQuery } from "../queries";
import { FileSplit } from "./FileSplit";
import { Namespaces } from "./Namespaces";

/** The agent's files, beside the one that the address names or else its default file. */
export function FilesTab({ agent }: { agent: AgentDetail }) {
  const { file } = useSearch({ from: "/app/agents/$agentId" });
  return (
    <Loaded query={useQuery(outputsQuery(agent.agentId))}>
      {(outputs) => {
        const openId = file ?? outputs.defaultDocumentId ?? undefined;
        const nothing = <NothingOpen agent={agent} hasFiles={outputs.owned.length > 0} />;
        return (
          <FileSplit openId={openId} nothing={nothing}>
            <Namespaces agent={agent} outputs={outputs} openId={openId} />
          </FileSplit>
        );
      }}
    </Loaded>
  );
}

function NothingOpen({ agent, hasFiles }: { agent: AgentDetail; hasFiles: boolean }) {
  const { agentId, defaultFile } = agent;
  const instructions = (
    <Button variant="default" component={AgentLink} agentId={agentId} tab="config">
      See its instructions
    </Button>
  );
  return (
    <EmptyState
      icon={IconFiles}
      title={hasFiles ? "Choose a file" : "It has written nothing yet"}
      action={!hasFiles && instructions}
    >
      {defaultFile
        ? `“${defaultFile}” will open here once the agent writes it.`
        : "No file opens by default."}
    </EmptyState>
  );
}
