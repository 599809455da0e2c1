/** Moving cards between lanes, by drag or by keyboard. */
import { autoScrollForElements } from "@atlaskit/pragmatic-drag-and-drop-auto-scroll/element";
import { dropTargetForElements } from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { useEffect, useEffectEvent, useRef, useState } from "react";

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
