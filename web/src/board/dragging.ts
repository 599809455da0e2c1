/** Dragging a card. A drop on a card puts it beside that one, and a drop on a column puts it last. */
import type { Task } from "../api";
import { useSortable } from "../ui/moving";
import { useBoardContext } from "./boardContext";
import { moveNextTo } from "./order";

export function useCardDrag(task: Task) {
  const { lists, canWrite, move } = useBoardContext();
  return useSortable(
    { task },
    ({ task: dropped }, side) => {
      if (dropped.id !== task.id) move(dropped, moveNextTo(lists, dropped, task, side));
    },
    canWrite,
  );
}
