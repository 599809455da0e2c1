/** Where tasks stand on the Board, and the moves that change it. Pure. */
import type { Task } from "../api";

export type Column = Task["column"];

export const COLUMNS: Column[] = ["todo", "doing", "review", "done"];

/** What the server is asked: to put a task just before a sibling, or else last. */
export interface Move {
  column: Column;
  before?: string;
}

export type Direction = "up" | "down" | "left" | "right";

/** The tasks of each column and the subtasks of each task, in order, by the column or the task's id. */
export type Lists = Map<string, Task[]>;

const listKey = (task: Task) => task.parentId ?? task.column;

export function listsOf(tasks: Task[]): Lists {
  const lists: Lists = new Map();
  for (const task of tasks.toSorted((a, b) => a.position - b.position)) {
    const list = lists.get(listKey(task));
    if (list) list.push(task);
    else lists.set(listKey(task), [task]);
  }
  return lists;
}

export function moveNextTo(lists: Lists, task: Task, target: Task, side: "top" | "bottom"): Move {
  const others = (lists.get(listKey(target)) ?? []).filter(({ id }) => id !== task.id);
  const index = others.findIndex(({ id }) => id === target.id) + (side === "bottom" ? 1 : 0);
  // A subtask's column is its tick, which reordering leaves alone.
  return { column: (task.parentId ? task : target).column, before: others[index]?.id };
}

/** One step in a direction, or nothing at the edge. */
export function stepOf(lists: Lists, task: Task, direction: Direction): Move | undefined {
  const by = direction === "up" || direction === "left" ? -1 : 1;
  if (direction === "left" || direction === "right") {
    const column = COLUMNS[COLUMNS.indexOf(task.column) + by];
    return column && { column };
  }
  const siblings = lists.get(listKey(task)) ?? [];
  const neighbour = siblings[siblings.findIndex(({ id }) => id === task.id) + by];
  return neighbour && moveNextTo(lists, task, neighbour, by < 0 ? "top" : "bottom");
}
