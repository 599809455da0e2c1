import { ActionIcon, Menu, NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconBook2, IconDots, IconPencil, IconPlayerPlay, IconTrash } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { agentsQuery, api, type Deal } from "../api";
import { Item } from "../files/menus";
import { useOpenDocument } from "../files/mutations";
import { useRunNow } from "../playbooks/queries";
import { Confirm, failureOf, FormDialog, lazily } from "../ui";
import { dealParams, usePipelines } from "./queries";

const EditDeal = lazily(async () => (await import("./DealForms")).EditDeal);

export function DealMenu({ deal }: { deal: Deal }) {
  const { id, projectId, name } = deal;
  const [dialog, ask] = useState<"edit" | "run" | "delete">();
  const close = () => ask(undefined);
  const navigate = useNavigate();
  const openDocument = useOpenDocument();
  const pipeline = usePipelines(projectId).data?.find((it) => it.playbookId === deal.playbookId);
  const remove = useMutation({
    mutationFn: () => api.DELETE("/deals/{dealId}", dealParams(id)),
    onSuccess: () => navigate({ to: "/projects/$projectId/deals", params: { projectId } }),
  });
  return (
    <>
      <Menu position="bottom-end" width={200}>
        <Menu.Target>
          <ActionIcon aria-label="Deal menu">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Item icon={IconPencil} onClick={() => ask("edit")}>
            Edit
          </Item>
          <Item icon={IconPlayerPlay} onClick={() => ask("run")}>
            Run an agent on it
          </Item>
          {pipeline?.canChoose && (
            <Item icon={IconBook2} onClick={() => void openDocument(pipeline.playbookId)}>
              Open its playbook
            </Item>
          )}
          <Menu.Divider />
          <Item icon={IconTrash} danger onClick={() => ask("delete")}>
            Delete
          </Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === "edit" && <EditDeal deal={deal} onClose={close} />}
      {dialog === "run" && <RunOnDeal deal={deal} onClose={close} />}
      <Confirm
        opened={dialog === "delete"}
        title="Delete this deal?"
        action="Delete"
        onConfirm={remove.mutate}
        onClose={close}
      >
        “{name}” is deleted for everyone, with its fields and timeline. Its files go to the trash.
      </Confirm>
    </>
  );
}

function RunOnDeal({ deal, onClose }: { deal: Deal; onClose: () => void }) {
  const listed = useQuery(agentsQuery);
  const agents = listed.data?.filter(({ enabled }) => enabled) ?? [];
  const [chosen, setChosen] = useInputState("");
  const agent = agents.find(({ agentId }) => agentId === chosen) ?? agents[0];
  const run = useRunNow({ inlineError: true });
  return (
    <FormDialog
      title="Run an agent on this deal"
      action="Run now"
      status={run}
      onSubmit={() => agent && run.mutate({ ...agent, dealId: deal.id }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <NativeSelect
        label="Agent"
        description={
          listed.data && !agent
            ? "Make one first, on the Agents page."
            : "What it writes appears under Files."
        }
        error={failureOf(listed)}
        required
        data-autofocus
        data={agents.map(({ agentId, name }) => ({ value: agentId, label: name }))}
        value={agent?.agentId}
        onChange={setChosen}
      />
    </FormDialog>
  );
}
