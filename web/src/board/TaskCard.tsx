import { IconAlignLeft, IconSubtask } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { KeyboardEvent } from "react";
import type { Task } from "../api";
import { Tile, TileLine } from "../ui/Lanes";
import { useFollowsMove } from "../ui/moving";
import classes from "./Board.module.css";
import { useBoardContext } from "./boardContext";
import { useCardDrag } from "./dragging";
import { stepOf, type Direction } from "./order";
import { SubtaskCheck } from "./Subtasks";
import { TaskMenu } from "./TaskMenu";
import { TaskRun } from "./TaskRun";

const ARROWS: Record<string, Direction> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

/** The rest are in the task's own view. */
const SUBTASKS_SHOWN = 5;

export function TaskCard({ task }: { task: Task }) {
  const { lists, canWrite, move, movedId } = useBoardContext();
  const [ref, drag] = useCardDrag(task);
  const subtasks = lists.get(task.id) ?? [];
  const ticked = subtasks.filter(({ column }) => column === "done").length;
  const link = useFollowsMove(movedId === task.id);

  function onKeyDown(event: KeyboardEvent) {
    const direction = ARROWS[event.key];
    if (!canWrite || !event.shiftKey || !direction) return;
    event.preventDefault();
    const step = stepOf(lists, task, direction);
    if (step) move(task, step);
  }

  const marks = (
    <>
      {task.notes && <IconAlignLeft size={13} title="Has notes" />}
      {subtasks.length > 0 && (
        <>
          <IconSubtask size={13} title="Subtasks done" />
          {ticked}/{subtasks.length}
        </>
      )}
      <TaskMenu task={task} size={22} />
    </>
  );
  return (
    <Tile ref={ref} className={classes.card} data-drag={drag}>
      <Link
        ref={link}
        to="/projects/$projectId/board"
        params={{ projectId: task.projectId }}
        search={{ task: task.id }}
        draggable={false}
        aria-keyshortcuts="Shift+ArrowUp Shift+ArrowDown Shift+ArrowLeft Shift+ArrowRight"
        onKeyDown={onKeyDown}
      >
        {task.title}
      </Link>
      {subtasks.length > 0 && (
        <div className={classes.checks}>
          {subtasks.slice(0, SUBTASKS_SHOWN).map((subtask) => (
            <SubtaskCheck key={subtask.id} subtask={subtask} />
          ))}
        </div>
      )}
      <TaskRun task={task} />
      <TileLine end={marks}>{task.addedBy}</TileLine>
    </Tile>
  );
}
