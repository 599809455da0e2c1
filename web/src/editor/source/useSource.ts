import { useThrottledCallback } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { hasCode, queryClient } from "../../api";
import type { Session } from "../session/Session";
import { fromField, toField } from "./lineEndings";
import { readMarkdown, writeMarkdown, type Markdown } from "./markdown";
import type { Draft, Drafting } from "./useDraft";

/** The Markdown view's state. It follows the document until the member types, and again after a save. */
export function useSource(session: Session, shown: boolean, { draft, setDraft }: Drafting) {
  const { documentId, doc } = session;

  const queryKey = ["markdown", documentId];
  const current = useQuery({
    queryKey,
    queryFn: () => session.settled().then(() => readMarkdown(documentId)),
    enabled: shown && !draft,
    staleTime: 0,
    gcTime: 0,
  });

  const follow = useThrottledCallback(() => void queryClient.invalidateQueries({ queryKey }), 500);
  useEffect(() => {
    if (!shown) return;
    doc.on("update", follow);
    return () => doc.off("update", follow);
  }, [doc, follow, shown]);

  const save = useMutation({
    mutationFn: ({ text, base }: Draft) =>
      writeMarkdown(documentId, fromField(text, base.text), base.version),
    onSuccess(written, sent) {
      queryClient.setQueryData(queryKey, written);
      // What was typed during the request is the next draft, and the text sent is its base.
      setDraft((now) => (now && now.text !== sent.text ? { ...now, base: written } : undefined));
    },
    meta: { inlineError: true },
  });
  const conflict = hasCode(save.error, "merge_conflict")
    ? ({ text: save.error.body.current, version: save.error.body.version } as Markdown)
    : undefined;

  const discard = () => {
    setDraft(undefined);
    save.reset();
  };

  return {
    current,
    draft: draft?.text,
    conflict,
    error: save.error,
    saving: save.isPending,
    discard,
    edit(text: string) {
      const base = draft?.base ?? current.data;
      if (base && (save.isPending || text !== toField(base.text))) setDraft({ text, base });
      else discard();
    },
    /** After a conflict the member has seen the current text, and theirs replaces it. */
    save: () => draft && save.mutate({ text: draft.text, base: conflict ?? draft.base }),
  };
}

export type Source = ReturnType<typeof useSource>;
