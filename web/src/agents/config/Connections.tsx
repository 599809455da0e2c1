import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, listAll, projectsQuery, type AgentDetail } from "../../api";
import { useFolderLabel } from "../../files/scopes";
import { toolAtPath } from "../../mcp/names";
import { RemoveButton } from "../../settings/RemoveButton";
import { Loaded, Row, Rows, TimeAgo } from "../../ui";
import { useHeaderChange } from "../queries";
import classes from "./Config.module.css";
import { isLocked } from "./choice";
import { GrantList } from "./GrantList";
import { KINDS, type Allowance } from "./summaries";

export function Connections({ agent }: { agent: AgentDetail }) {
  return (
    <>
      {agent.grantsPending && <Pending agent={agent} />}
      <Stack gap="lg">
        <Text size="sm" c="dimmed">
          It can always use its own folder and read its own instructions. It never reaches more than
          the member that it works for, and only a person can widen these.
        </Text>
        {KINDS.map((kind) => (
          <GrantList key={kind.kind} agent={agent} {...kind} />
        ))}
        <Approvals agentId={agent.agentId} />
      </Stack>
    </>
  );
}

function useProjectName() {
  const projects = useQuery(projectsQuery).data;
  return (id: string) => projects?.find((project) => project.id === id)?.name ?? id;
}

/** Apply sends the very lists that are shown, so a later edit of the text cannot ride along. */
function Pending({ agent }: { agent: AgentDetail }) {
  const { agentId, declaredGrants } = agent;
  const apply = useHeaderChange(agentId);
  const projectName = useProjectName();
  const describe = (list: Allowance) => {
    if (list === null) return "all that the member can reach";
    const each = list.map(({ target, access }) => `${projectName(target)} (${access})`);
    return each.join(", ") || "nothing";
  };
  return (
    <div role="status" className={classes.notice}>
      <strong>Its header asks for more than it has.</strong> This is not in force until an editor
      applies it:
      <ul>
        {KINDS.map(({ kind, label }) => (
          <li key={kind}>
            {label}: {describe(declaredGrants[kind])}
          </li>
        ))}
      </ul>
      {!isLocked(agent) && (
        <Button loading={apply.isPending} onClick={() => apply.mutate(declaredGrants)}>
          Apply
        </Button>
      )}
    </div>
  );
}

function Approvals({ agentId }: { agentId: string }) {
  const folderLabel = useFolderLabel();
  const label = (folder: string) => toolAtPath(folder) ?? folderLabel(folder);
  const projectName = useProjectName();
  const queryKey = ["agents", agentId, "approvals"];
  const approvals = useQuery({
    queryKey,
    queryFn: () =>
      listAll((query) =>
        api.GET("/agents/{agentId}/approvals", { params: { path: { agentId }, query } }),
      ),
  });
  const empty = (
    <Text size="sm" c="dimmed" px={14} py={10}>
      None. Approving with “always” adds the change’s folder, or the tool, here.
    </Text>
  );
  return (
    <div role="group" aria-label="Standing approvals">
      <Text size="sm" fw={500} mb={6}>
        Standing approvals
      </Text>
      <Loaded query={approvals}>
        {(items) => (
          <Rows empty={empty}>
            {items.map(({ id, folder, projectId, approvedBy, createdAt }) => (
              <Row
                key={id}
                title={label(folder)}
                detail={
                  <>
                    {projectId ? `Runs in ${projectName(projectId)}` : "Your private runs"} ·{" "}
                    {approvedBy} · <TimeAgo time={createdAt} />
                  </>
                }
              >
                <RemoveButton
                  action="Revoke"
                  name={label(folder)}
                  from={queryKey}
                  remove={() =>
                    api.DELETE("/agents/{agentId}/approvals/{id}", {
                      params: { path: { agentId, id } },
                    })
                  }
                >
                  The agent will have to ask again.
                </RemoveButton>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </div>
  );
}
