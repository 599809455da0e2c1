import { Checkbox, MultiSelect, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, membersQuery, unwrap, useMe, type AgentDetail } from "../api";
import { announceTrashed } from "../files/mutations";
import { Confirm, failureOf, FormDialog } from "../ui";
import { useOpenAgent } from "./links";
import { agentParams } from "./queries";

interface Props {
  agent: AgentDetail;
  onClose: () => void;
}

const meta = { inlineError: true };

export function PublishAgent({ agent, onClose }: Props) {
  const [editors, setEditors] = useState<string[]>([]);
  const [retire, setRetire] = useInputState(true);
  const [moveTriggers, setMoveTriggers] = useInputState(true);
  const open = useOpenAgent();
  const request = { ...agentParams(agent.agentId), body: { editors, retire, moveTriggers } };
  const publish = useMutation({
    mutationFn: () => unwrap(api.POST("/agents/{agentId}/publish", request)),
    onSuccess: (published) => open(published),
    meta,
  });
  return (
    <FormDialog
      title={`Publish ${agent.name}`}
      action="Publish"
      status={publish}
      onSubmit={publish.mutate}
      onClose={onClose}
    >
      <Text size="sm">
        Everyone in the organisation will be able to use it, and to read its instructions and its
        config files. Its memory, outputs and history stay with you.
      </Text>
      <EditorsField publisherId={useMe().id} value={editors} onChange={setEditors} />
      <Checkbox
        label="Move its triggers"
        description="Your playbooks fire the published agent instead. Those runs stay private to you."
        checked={moveTriggers}
        onChange={setMoveTriggers}
      />
      <Checkbox
        label="Retire my private copy"
        description="It goes to the trash. If you keep it, it is used in place of the published one, for you."
        checked={retire}
        onChange={setRetire}
      />
    </FormDialog>
  );
}

export function AgentEditors({ agent: { documentId, name }, onClose }: Props) {
  return <EditorsDialog documentId={documentId} name={name} onClose={onClose} />;
}

interface EditorsDialogProps {
  documentId: string;
  name: string;
  onClose: () => void;
}

/** Who may change one of the organisation's agents or playbooks. */
export function EditorsDialog({ documentId, name, onClose }: EditorsDialogProps) {
  const params = { path: { id: documentId } };
  const { data, error, isPending } = useQuery({
    queryKey: ["editors", documentId],
    staleTime: 0,
    queryFn: () => unwrap(api.GET("/documents/{id}/editors", { params })),
  });
  const [chosen, setChosen] = useState<string[]>();
  const save = useMutation({
    mutationFn: (editors: string[]) =>
      api.PUT("/documents/{id}/editors", { params, body: { editors } }),
    onSuccess: onClose,
    meta,
  });
  return (
    <FormDialog
      title={`Editors of ${name}`}
      action={data?.canChange ? "Save" : "Done"}
      status={{ isPending: isPending || save.isPending, error: error ?? save.error }}
      onSubmit={() => (chosen ? save.mutate(chosen) : onClose())}
      onClose={onClose}
    >
      {data && (
        <>
          <Text size="sm">
            {data.publisher.name} published it. They and the admins choose its editors.
          </Text>
          <EditorsField
            publisherId={data.publisher.id}
            readOnly={!data.canChange}
            value={chosen ?? data.editors.map(({ id }) => id)}
            onChange={setChosen}
          />
        </>
      )}
    </FormDialog>
  );
}

interface EditorsProps {
  publisherId: string;
  value: string[];
  readOnly?: boolean;
  onChange: (editors: string[]) => void;
}

function EditorsField({ publisherId, ...field }: EditorsProps) {
  const listed = useQuery(membersQuery);
  const members = listed.data?.filter(({ id }) => id !== publisherId) ?? [];
  return (
    <MultiSelect
      label="Editors"
      description="Who can change it, besides its publisher and the admins."
      placeholder={field.readOnly ? undefined : "Add a member"}
      nothingFoundMessage="No other member matches"
      data={members.map(({ id, name }) => ({ value: id, label: name }))}
      searchable
      error={failureOf(listed)}
      hidePickedOptions
      // The list stays open for another choice, and below the field it would cover the buttons.
      comboboxProps={{ position: "top-start", middlewares: { flip: false } }}
      maxDropdownHeight={160}
      {...field}
    />
  );
}

export function DeleteAgent({ agent, onClose }: Props) {
  const { agentId, documentId, documentPath, name } = agent;
  const [withFiles, setWithFiles] = useInputState(false);
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () =>
      api.DELETE("/agents/{agentId}", { params: { path: { agentId }, query: { withFiles } } }),
    onSuccess() {
      // Undo would bring back the agent alone, so with its files it is left to the trash.
      announceTrashed({ path: documentPath, id: withFiles ? undefined : documentId });
      return navigate({ to: "/agents" });
    },
  });
  return (
    <Confirm
      opened
      title={`Delete ${name}?`}
      action="Move to trash"
      option={<Checkbox label="Delete its files too" checked={withFiles} onChange={setWithFiles} />}
      onConfirm={remove.mutate}
      onClose={onClose}
    >
      It stops answering{agent.scope === "org" && ", for everyone"}. It can be restored from the
      trash.
    </Confirm>
  );
}
