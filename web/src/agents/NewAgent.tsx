import { NativeSelect, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, unwrap, type AgentSummary } from "../api";
import { FormDialog } from "../ui";
import { useOpenAgent } from "./links";
import { FOLDERS } from "./queries";

export function NewAgent({ onClose }: { onClose: () => void }) {
  const [name, setName] = useInputState("");
  const [description, setDescription] = useInputState("");
  const [folder, setFolder] = useInputState<AgentSummary["folder"]>("core");
  const [defaultFile, setDefaultFile] = useInputState("");
  const open = useOpenAgent({ toChat: true });
  // What was left as it is stays out of the header.
  const body = {
    name,
    description: description.trim() || undefined,
    folder: folder === "core" ? undefined : folder,
    defaultFile: defaultFile.trim() || undefined,
  };
  const create = useMutation({
    mutationFn: () => unwrap(api.POST("/agents", { body })),
    meta: { inlineError: true },
    onSuccess: (agent) => open(agent),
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
      <SimpleGrid cols={2} spacing="sm">
        <NativeSelect label="Folder" data={FOLDERS} value={folder} onChange={setFolder} />
        <TextInput
          label="Default file"
          placeholder="overview"
          value={defaultFile}
          onChange={setDefaultFile}
        />
      </SimpleGrid>
    </FormDialog>
  );
}
