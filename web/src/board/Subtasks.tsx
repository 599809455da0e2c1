import { Checkbox, Group, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState, type SyntheticEvent } from "react";
import type { Task } from "../api";
import { InlineError } from "../ui";
import classes from "./Board.module.css";
import { useBoardContext } from "./boardContext";
import { TaskMenu } from "./TaskMenu";
import { useAddTask } from "./useAddTask";

export function SubtaskCheck({ subtask }: { subtask: Task }) {
  const { canWrite, move } = useBoardContext();
  return (
    <Checkbox
      size="xs"
      radius={4}
      className={classes.check}
      label={subtask.title}
      disabled={!canWrite}
      checked={subtask.column === "done"}
      onChange={(event) => move(subtask, { column: event.target.checked ? "done" : "todo" })}
    />
  );
}

export function Subtasks({ task }: { task: Task }) {
  const { lists, canWrite } = useBoardContext();
  return (
    <div role="group" aria-label="Subtasks">
      {lists.get(task.id)?.map((subtask) => (
        <Group key={subtask.id} justify="space-between" wrap="nowrap" mih={28}>
          <SubtaskCheck subtask={subtask} />
          <TaskMenu task={subtask} size={24} />
        </Group>
      ))}
      {canWrite && <AddSubtask parent={task} />}
    </div>
  );
}

function AddSubtask({ parent }: { parent: Task }) {
  const [title, setTitle] = useState("");
  const add = useAddTask(parent.projectId);

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (!title.trim() || add.isPending) return;
    // Whatever is typed meanwhile is the start of the next one.
    const onSuccess = () => setTitle((now) => now.replace(title, ""));
    add.mutate({ title, parentId: parent.id }, { onSuccess });
  }

  return (
    <form onSubmit={submit}>
      <TextInput
        aria-label="Add a subtask"
        placeholder="Add a subtask, and press Enter"
        mt={6}
        leftSection={<IconPlus size={14} />}
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
      <InlineError error={add.error} />
    </form>
  );
}
