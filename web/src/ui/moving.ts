/** Moving cards within and between lanes, by drag or by keyboard. */
import { autoScrollForElements } from "@atlaskit/pragmatic-drag-and-drop-auto-scroll/element";
import { attachClosestEdge } from "@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/attach-closest-edge";
import { extractClosestEdge } from "@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/extract-closest-edge";
import {
  draggable,
  dropTargetForElements,
} from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { combine } from "@atlaskit/pragmatic-drag-and-drop/utils/combine";
import { useEffect, useEffectEvent, useRef, useState } from "react";

type Side = "top" | "bottom";

/**
 * A card that can be dragged, and have another dropped beside it. The state that comes with the ref
 * says that it is being dragged, or on which side of it the other would land.
 */
export function useSortable<Data extends Record<string, unknown>>(
  data: Data,
  onDrop: (dropped: Data, side: Side) => void,
  enabled = true,
) {
  const [element, ref] = useState<HTMLElement | null>(null);
  const [dragged, setDragged] = useState(false);
  const [side, setSide] = useState<Side>();
  const payload = useEffectEvent(() => data);
  const receive = useEffectEvent(onDrop);
  useEffect(() => {
    if (!element || !enabled) return;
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
          receive(source.data as Data, extractClosestEdge(self.data) as Side);
        },
      }),
    );
  }, [element, enabled]);
  return [ref, dragged ? "dragged" : side] as const;
}

/** `onDrop` gets the data of a card that was dropped on the lane itself, and not on another card. */
export function useLaneDrop(onDrop: (data: Record<string, unknown>) => void, hasCards: boolean) {
  const [element, ref] = useState<HTMLElement | null>(null);
  const [over, setOver] = useState(false);
  const receive = useEffectEvent(onDrop);
  useEffect(() => {
    if (!element) return;
    return dropTargetForElements({
      element,
      onDragEnter: () => setOver(true),
      onDragLeave: () => setOver(false),
      onDrop({ source, location }) {
        setOver(false);
        const onCard = location.current.dropTargets.length > 1;
        if (!onCard) receive(source.data);
      },
    });
  }, [element]);
  useEffect(() => {
    const list = hasCards && element?.querySelector("ul");
    if (list) return autoScrollForElements({ element: list });
  }, [element, hasCards]);
  return [ref, over] as const;
}

/** A ref for a scrolling element, which then scrolls when a card is dragged to its edge. */
export function scrollsWhileDragging(element: HTMLElement | null) {
  return element ? autoScrollForElements({ element }) : undefined;
}

/** In another lane a card is a new element. This ref for its link takes the keyboard there too. */
export function useFollowsMove(moved: boolean) {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (moved && document.activeElement === document.body) link.current?.focus();
  }, [moved]);
  return link;
}
