import { ActionIcon, Menu, Text } from "@mantine/core";
import {
  IconArrowDown,
  IconArrowUp,
  IconDots,
  IconPaperclip,
  IconPencil,
  IconSparkles,
  IconTrash,
} from "@tabler/icons-react";
import type { Task } from "../api";
import { useBoardContext } from "./boardContext";
import { COLUMN_LOOKS, ColumnIcon } from "./columns";
import { COLUMNS, stepOf } from "./order";

const STEPS = [
  { direction: "up", Icon: IconArrowUp, keys: "⇧↑" },
  { direction: "down", Icon: IconArrowDown, keys: "⇧↓" },
] as const;

/** Everything that can be done with a task, so that nothing needs a mouse. */
export function TaskMenu({ task, size }: { task: Task; size?: number }) {
  if (!useBoardContext().canWrite) return null;
  return (
    <Menu position="bottom-end" width={200}>
      <Menu.Target>
        <ActionIcon size={size} aria-label={`Actions for ${task.title}`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Items task={task} />
      </Menu.Dropdown>
    </Menu>
  );
}

function Items({ task }: { task: Task }) {
  const { lists, move, ask } = useBoardContext();
  const topLevel = !task.parentId;
  const otherColumns = topLevel ? COLUMNS.filter((column) => column !== task.column) : [];
  return (
    <>
      <Menu.Item leftSection={<IconPencil size={16} />} onClick={() => ask({ kind: "edit", task })}>
        Edit
      </Menu.Item>
      {topLevel && (
        <Menu.Item
          leftSection={<IconSparkles size={16} />}
          onClick={() => ask({ kind: "hand", task })}
        >
          Hand to an agent
        </Menu.Item>
      )}
      <Menu.Item
        leftSection={<IconPaperclip size={16} />}
        onClick={() => ask({ kind: "attach", task })}
      >
        Attach to a chat
      </Menu.Item>
      <Menu.Divider />
      {STEPS.map(({ direction, Icon, keys }) => {
        const step = stepOf(lists, task, direction);
        const hint = topLevel && (
          <Text span size="xs" c="dimmed" aria-hidden>
            {keys}
          </Text>
        );
        return (
          <Menu.Item
            key={direction}
            leftSection={<Icon size={16} />}
            rightSection={hint}
            disabled={!step}
            onClick={() => step && move(task, step)}
          >
            Move {direction}
          </Menu.Item>
        );
      })}
      {otherColumns.map((column) => (
        <Menu.Item
          key={column}
          leftSection={<ColumnIcon column={column} size={16} />}
          onClick={() => move(task, { column })}
        >
          Move to {COLUMN_LOOKS[column].title}
        </Menu.Item>
      ))}
      <Menu.Divider />
      <Menu.Item
        c="var(--cr-danger)"
        leftSection={<IconTrash size={16} />}
        onClick={() => ask({ kind: "delete", task })}
      >
        Delete
      </Menu.Item>
    </>
  );
}
