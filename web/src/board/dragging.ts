/** Dragging a card. A drop on a card puts it beside that one, and a drop on a column puts it last. */
import { attachClosestEdge } from "@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/attach-closest-edge";
import { extractClosestEdge } from "@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/extract-closest-edge";
import {
  draggable,
  dropTargetForElements,
} from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { combine } from "@atlaskit/pragmatic-drag-and-drop/utils/combine";
import { useEffect, useEffectEvent, useState } from "react";
import type { Task } from "../api";
import { useBoardContext } from "./boardContext";
import { moveNextTo } from "./order";

type Side = "top" | "bottom";

/** `state` says that the card is being dragged, or on which side of it another would land. */
export function useCardDrag(task: Task) {
  const { lists, canWrite, move } = useBoardContext();
  const [element, ref] = useState<HTMLElement | null>(null);
  const [dragged, setDragged] = useState(false);
  const [side, setSide] = useState<Side>();
  const payload = useEffectEvent(() => ({ task }));
  const receive = useEffectEvent((dropped: Task, at: Side) => {
    if (dropped.id !== task.id) move(dropped, moveNextTo(lists, dropped, task, at));
  });
  useEffect(() => {
    if (!element || !canWrite) return;
    return combine(
      draggable({
        element,
        getInitialData: () => payload(),
        onDragStart: () => setDragged(true),
        onDrop: () => setDragged(false),
      }),
      dropTargetForElements({
        element,
        // The gap between two cards still counts as the card that was last passed.
        getIsSticky: () => true,
        getData: ({ input }) =>
          attachClosestEdge({}, { element, input, allowedEdges: ["top", "bottom"] }),
        onDrag: ({ self }) => setSide(extractClosestEdge(self.data) as Side),
        onDragLeave: () => setSide(undefined),
        onDrop({ source, self }) {
          setSide(undefined);
          receive(source.data.task as Task, extractClosestEdge(self.data) as Side);
        },
      }),
    );
  }, [element, canWrite]);
  return [ref, dragged ? "dragged" : side] as const;
}
