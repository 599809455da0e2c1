import { Button, Group, Stack, Text } from "@mantine/core";
import { IconPaperclip, IconSparkles } from "@tabler/icons-react";
import type { Task } from "../api";
import { Dialog, TimeAgo } from "../ui";
import { Markdown } from "../ui/Markdown";
import { useBoardContext } from "./boardContext";
import { COLUMN_LOOKS, ColumnIcon } from "./columns";
import { Subtasks } from "./Subtasks";
import { TaskMenu } from "./TaskMenu";
import { TaskRun } from "./TaskRun";

/** A task in full. It has an address, so the bell and a run can link to it. */
export function TaskView({ task, onClose }: { task?: Task; onClose: () => void }) {
  return (
    <Dialog
      onClose={onClose}
      title={task?.title ?? "Not found"}
      size={580}
      styles={{ title: { overflowWrap: "anywhere", lineHeight: 1.35 } }}
    >
      {task ? <Content task={task} /> : <Text size="sm">This task is not on the Board now.</Text>}
    </Dialog>
  );
}

function Content({ task }: { task: Task }) {
  const { canWrite, ask } = useBoardContext();
  return (
    <Stack gap="sm">
      <Group gap={6} fz="xs" c="dimmed">
        <ColumnIcon column={task.column} />
        <span>
          {COLUMN_LOOKS[task.column].title} · Added by {task.addedBy} ·{" "}
          <TimeAgo time={task.createdAt} />
        </span>
      </Group>
      {task.notes && <Markdown text={task.notes} />}
      <TaskRun task={task} />
      {!task.parentId && <Subtasks task={task} />}
      {canWrite && (
        <Group gap="xs" mt="xs">
          <Button
            leftSection={<IconSparkles size={14} />}
            onClick={() => ask({ kind: "hand", task })}
          >
            Hand to an agent
          </Button>
          <Button
            variant="default"
            mr="auto"
            leftSection={<IconPaperclip size={14} />}
            onClick={() => ask({ kind: "attach", task })}
          >
            Attach to a chat
          </Button>
          <TaskMenu task={task} />
        </Group>
      )}
    </Stack>
  );
}
