import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, projectsQuery, reread, unwrap } from "../api";
import { FormDialog } from "../ui";

interface Props {
  onCreated: (projectId: string) => void;
  onClose: () => void;
}

export function NewProject({ onCreated, onClose }: Props) {
  const [name, setName] = useInputState("");
  const create = useMutation({
    mutationFn: () => unwrap(api.POST("/projects", { body: { name } })),
    meta: { inlineError: true },
    async onSuccess({ id }) {
      await reread(projectsQuery.queryKey);
      onClose();
      onCreated(id);
    },
  });
  return (
    <FormDialog
      title="New project"
      action="Create project"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="A project has its own members, documents and Flow."
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
