import { useDebouncedCallback } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, reread, unwrap, type Mistake } from "../../api";
import type { Session } from "../../editor/session/Session";
import { readMarkdown } from "../../editor/source/markdown";
import { PLAYBOOKS, useLivePlaybooks } from "../queries";

/** The editor has blocks and no lines, so a mistake is placed by what its line says. */
export type QuotedMistake = Mistake & { quote: string };

async function check(session: Session) {
  await session.settled();
  const { documentId } = session;
  return unwrap(api.GET("/playbooks/{documentId}", { params: { path: { documentId } } }));
}

/** What the server makes of the playbook, checked again after each change to its text. */
export function useStatus(session: Session) {
  const { documentId, doc } = session;
  const queryKey = [...PLAYBOOKS, "status", documentId];
  useLivePlaybooks();
  const recheck = useDebouncedCallback(() => void reread(queryKey), 400);
  useEffect(() => {
    doc.on("update", recheck);
    return () => doc.off("update", recheck);
  }, [doc, recheck]);

  return useQuery({
    queryKey,
    async queryFn() {
      const status = await check(session);
      const text = status.mistakes.length > 0 ? (await readMarkdown(documentId)).text : "";
      const lines = text.split("\n");
      const mistakes = status.mistakes.map((it) => ({ ...it, quote: lines[it.line - 1] ?? "" }));
      return { ...status, mistakes };
    },
    staleTime: 0,
  });
}

/** Puts the text on screen in force, with the keystrokes since the last check. */
export function useApply(session: Session) {
  return useMutation({
    async mutationFn() {
      const { documentId, version } = await check(session);
      const request = { params: { path: { documentId } }, body: { version } };
      await api.POST("/playbooks/{documentId}/apply", request);
    },
    onSettled: () => reread(PLAYBOOKS),
  });
}
