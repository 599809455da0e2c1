import { Textarea, TextInput } from "@mantine/core";
import { useInputState, useSetState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, type Task } from "../api";
import { FormDialog } from "../ui";
import { paramsOf } from "./boardContext";
import type { Column } from "./order";
import { useAddTask } from "./useAddTask";

type Wording = Pick<Task, "title" | "notes">;

interface NewProps {
  projectId: string;
  column: Column;
  onClose: () => void;
}

export function NewTask({ projectId, column, onClose }: NewProps) {
  const [wording, setWording] = useSetState({ title: "", notes: "" });
  const [lines, setLines] = useInputState("");
  const subtasks = lines.split("\n").filter((line) => line.trim());
  const add = useAddTask(projectId);
  return (
    <FormDialog
      title="New task"
      action="Add task"
      status={add}
      onSubmit={() => add.mutate({ ...wording, column, subtasks }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <WordingFields wording={wording} onChange={setWording} />
      <Textarea
        label="Subtasks"
        placeholder="One a line"
        autosize
        minRows={2}
        maxRows={8}
        value={lines}
        onChange={setLines}
      />
    </FormDialog>
  );
}

export function EditTask({ task, onClose }: { task: Task; onClose: () => void }) {
  // Only a field that was touched is sent, so that another member's edit of the other one stays.
  const [changes, change] = useSetState<Partial<Wording>>({});
  const save = useMutation({
    mutationFn: () =>
      api.PATCH("/projects/{projectId}/tasks/{taskId}", { params: paramsOf(task), body: changes }),
    meta: { inlineError: true },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Edit task"
      action="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <WordingFields wording={{ ...task, ...changes }} onChange={change} />
    </FormDialog>
  );
}

interface FieldsProps {
  wording: Wording;
  onChange: (changes: Partial<Wording>) => void;
}

function WordingFields({ wording: { title, notes }, onChange }: FieldsProps) {
  return (
    <>
      <TextInput
        label="Title"
        required
        data-autofocus
        value={title}
        onChange={(event) => onChange({ title: event.target.value })}
      />
      <Textarea
        label="Notes"
        placeholder="What a person or an agent needs to know. Markdown works."
        autosize
        minRows={3}
        maxRows={12}
        value={notes}
        onChange={(event) => onChange({ notes: event.target.value })}
      />
    </>
  );
}
