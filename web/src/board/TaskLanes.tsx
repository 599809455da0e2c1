import { ActionIcon } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import type { Task } from "../api";
import { CARDS_AT_ONCE, Lane, Lanes, ShowMore } from "../ui/Lanes";
import { scrollsWhileDragging, useLaneDrop } from "../ui/moving";
import { useBoardContext } from "./boardContext";
import { COLUMN_LOOKS, ColumnIcon } from "./columns";
import { COLUMNS, type Column } from "./order";
import { TaskCard } from "./TaskCard";

export function TaskLanes() {
  return (
    <Lanes ref={scrollsWhileDragging}>
      {COLUMNS.map((column) => (
        <TaskLane key={column} column={column} />
      ))}
    </Lanes>
  );
}

function TaskLane({ column }: { column: Column }) {
  const { lists, canWrite, move, movedId, ask } = useBoardContext();
  const tasks = lists.get(column) ?? [];
  const [ref, over] = useLaneDrop(({ task }) => move(task as Task, { column }), tasks.length > 0);
  const [limit, setLimit] = useState(CARDS_AT_ONCE);
  const [atFirst] = useState(() => new Set(tasks.map(({ id }) => id)));
  // A task that arrives goes last, and is shown however long its column is.
  const shown = tasks.filter(
    ({ id }, index) => index < limit || !atFirst.has(id) || id === movedId,
  );
  const more = shown.length < tasks.length && (
    <ShowMore onClick={() => setLimit(limit + CARDS_AT_ONCE)} />
  );
  const { title, empty } = COLUMN_LOOKS[column];
  const add = canWrite && (
    <ActionIcon
      size={24}
      aria-label={`Add a task to ${title}`}
      onClick={() => ask({ kind: "add", column })}
    >
      <IconPlus size={14} />
    </ActionIcon>
  );
  return (
    <Lane
      ref={ref}
      title={title}
      icon={<ColumnIcon column={column} />}
      count={tasks.length}
      empty={empty}
      action={add}
      footer={more}
      highlighted={over}
    >
      {shown.map((task) => (
        <TaskCard key={task.id} task={task} />
      ))}
    </Lane>
  );
}
