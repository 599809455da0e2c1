import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, unwrap, type AgentSummary } from "../api";
import { FormDialog } from "../ui";

interface Props {
  onCreated: (agent: AgentSummary) => void;
  onClose: () => void;
}

export function NewAgent({ onCreated, onClose }: Props) {
  const [name, setName] = useInputState("");
  const [description, setDescription] = useInputState("");
  const create = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/agents", { body: { name, description: description.trim() || undefined } })),
    meta: { inlineError: true },
    onSuccess: onCreated,
  });
  return (
    <FormDialog
      title="New agent"
      action="Create agent"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="Meeting prep"
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
      <Textarea
        label="Description"
        description="Optional. You write its instructions next, or ask it to write them."
        placeholder="Prepares a one-page brief before each customer meeting."
        autosize
        minRows={2}
        value={description}
        onChange={setDescription}
      />
    </FormDialog>
  );
}
