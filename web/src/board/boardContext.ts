import { createContext, use } from "react";
import type { Task } from "../api";
import type { Column, Lists, Move } from "./order";

export type Dialog =
  { kind: "add"; column: Column } | { kind: "edit" | "hand" | "attach" | "delete"; task: Task };

interface Board {
  lists: Lists;
  canWrite: boolean;
  move: (task: Task, to: Move) => void;
  /** The task that this member moved last. */
  movedId?: string;
  ask: (dialog: Dialog) => void;
}

export const BoardContext = createContext<Board | null>(null);

export function useBoardContext(): Board {
  const board = use(BoardContext);
  if (!board) throw new Error("useBoardContext is only for parts of the Board");
  return board;
}

export const paramsOf = ({ projectId, id }: Task) => ({ path: { projectId, taskId: id } });
