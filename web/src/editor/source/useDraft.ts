import { useBlocker } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { isSignedOut, offerAfterSignOut } from "../offerAfterSignOut";
import type { Markdown } from "./markdown";

/** What the member has typed in the Markdown view, and the version that they started from. */
export interface Draft {
  text: string;
  base: Markdown;
}

/** A draft is only in memory, so it is held above the session and never dropped without asking. */
export function useDraft() {
  const [draft, setDraft] = useState<Draft>();
  useBlocker({
    disabled: !draft,
    shouldBlockFn: () => !confirm("Leave without saving your changes to the Markdown source?"),
  });
  useEffect(
    () => () => {
      if (draft && isSignedOut()) offerAfterSignOut(draft.text);
    },
    [draft],
  );
  return { draft, setDraft };
}

export type Drafting = ReturnType<typeof useDraft>;
