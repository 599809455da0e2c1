/** Which chats this browser tab shows: the one on screen, and the last one beside each document. */
import { useEffect } from "react";
import type { Thread } from "../api";

const keyFor = (documentId: string) => `crewroom:chat:${documentId}`;
let onScreen: string | undefined;

export function keepBeside({ id, documentId }: Thread) {
  if (documentId) sessionStorage.setItem(keyFor(documentId), id);
}

export const keptBeside = (documentId: string) => sessionStorage.getItem(keyFor(documentId));

/** The chat that was on screen when the member went straight to an agent. */
export const carriedChat = () => onScreen;

export function useShowing(thread?: Thread) {
  useEffect(() => {
    if (!thread) return;
    keepBeside(thread);
    onScreen = thread.id;
    return () => {
      if (!location.pathname.startsWith("/agents/")) onScreen = undefined;
    };
  }, [thread]);
}
