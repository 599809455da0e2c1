/** Which chats this browser tab shows: the one on screen, and the last one beside each page. */
import { useEffect } from "react";
import type { Thread } from "../api";

const keyFor = (placeId: string) => `crewroom:chat:${placeId}`;
let onScreen: string | undefined;

/** The document or the deal beside which a chat belongs. */
export const placeOf = ({ documentId, dealId }: Thread) => documentId ?? dealId;

export function keepBeside(thread: Thread) {
  const placeId = placeOf(thread);
  if (placeId) sessionStorage.setItem(keyFor(placeId), thread.id);
}

export const keptBeside = (placeId: string) => sessionStorage.getItem(keyFor(placeId));

/** The chat that was on screen when the member went straight to an agent or a deal. */
export const carriedChat = () => onScreen;

export function useShowing(thread?: Thread) {
  useEffect(() => {
    if (!thread) return;
    keepBeside(thread);
    onScreen = thread.id;
    return () => {
      if (!/^\/(agents|deals)\//.test(location.pathname)) onScreen = undefined;
    };
  }, [thread]);
}
