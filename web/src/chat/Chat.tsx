/**
 * A thread, live. Nothing is shown optimistically: what was sent appears when the server pushes it,
 * exactly as it does in every other tab.
 */
import { Text } from "@mantine/core";
import { IconMessage } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { api, useDraftKey, type Gate, type Thread } from "../api";
import { answerGate, isStale } from "../gates/answer";
import { useGates } from "../gates/useGates";
import { useThread, type ThreadState } from "../live";
import { LostAccess } from "../runs/LostAccess";
import { RunNotice } from "../runs/RunNotice";
import { takesMessages } from "../runs/stages";
import { useRun } from "../runs/useRun";
import { EmptyState, InlineFailure, LoadingState } from "../ui";
import classes from "./Chat.module.css";
import { Composer } from "./Composer";
import { NoModelNotice } from "./NoModelNotice";
import { speakerOf } from "./speaker";
import { Transcript } from "./Transcript";

interface Props {
  threadId: string;
  /** A gate that the page already shows in full, so that the chat only marks its place. */
  reviewing?: string;
}

export function Chat({ threadId, reviewing }: Props) {
  const { state, denied } = useThread(threadId);
  if (denied) return <LostAccess />;
  return state ? <OpenChat state={state} reviewing={reviewing} /> : <LoadingState />;
}

function invitation({ agentId, documentId, dealId }: Thread): string {
  if (agentId) return "Give it a task, or tell it how to change its own instructions.";
  if (dealId) return "Ask about this deal. Attach an email thread or a meeting from its timeline.";
  if (documentId) return "Ask about this document, or have it edited while you watch.";
  return "Ask it to find, write or change something.";
}

function OpenChat({ state, reviewing }: { state: ThreadState; reviewing?: string }) {
  const { thread, messages, turn } = state;
  const run = useRun(thread.projectId, thread.runId).data;
  const listed = useGates(thread.projectId, thread.runId);
  const gates = listed.data ?? [];
  const question = gates.find(
    (gate) => gate.kind === "question" && gate.state === "pending" && gate.sessionId === thread.id,
  );
  const path = { id: thread.id };
  const draftKey = useDraftKey();
  const scroller = useRef<HTMLDivElement>(null);
  const stop = useMutation({
    mutationFn: () => api.POST("/threads/{id}/stop", { params: { path } }),
  });

  // A draft is for the question that was pending when it was begun, or for none.
  const begun = useRef<{ question?: Gate }>(null);
  function onType(draft: string) {
    begun.current = draft.trim() ? (begun.current ?? { question }) : null;
  }

  async function send(text: string) {
    scroller.current?.scrollTo({ top: 0 });
    const asked = (begun.current ??= { question }).question;
    try {
      await (asked ? answerGate(asked, { verb: "answer", text }) : post(text));
      begun.current = null;
    } catch (error) {
      // Now that they have been told, sending again is for whatever the chat shows.
      if (isStale(error)) begun.current = null;
      throw error;
    }
  }

  async function post(text: string) {
    const body = { text };
    await api.POST("/threads/{id}/messages", {
      params: { path, header: draftKey.headerFor(body) },
      body,
    });
    draftKey.sent();
  }

  function placeholder() {
    if (question) return "Answer the question…";
    if (turn?.state === "waiting") return "Queue a message for after the decision…";
    return `Message ${speakerOf(thread)}…`;
  }

  // An outside program brings its own model, and is given no context.
  const external = run?.executor === "external";
  // Only the agent that called it speaks in a child thread.
  const isChild = run !== undefined && run.rootSessionId !== thread.id;
  const stoppable = !external && turn && ["queued", "running", "waiting"].includes(turn.state);
  return (
    <div className={classes.chat}>
      <div ref={scroller} className={classes.scroller}>
        {messages.length > 0 ? (
          <Transcript state={state} gates={gates} reviewing={reviewing} />
        ) : (
          <EmptyState
            icon={IconMessage}
            title={`Chat with ${thread.agentName ?? "the coordinator"}`}
          >
            {invitation(thread)}
          </EmptyState>
        )}
      </div>
      <div className={classes.foot}>
        <InlineFailure of={listed} lead="Questions and approvals are not shown." />
        {run && <RunNotice run={run} turn={turn} />}
        {run && !takesMessages(run) ? null : thread.canPost && !isChild ? (
          <>
            {!external && <NoModelNotice />}
            <Composer
              thread={external ? undefined : thread}
              placeholder={placeholder()}
              onSend={send}
              onType={onType}
              onStop={stoppable ? () => stop.mutate() : undefined}
            />
          </>
        ) : (
          <Text size="sm" c="dimmed" ta="center">
            You can read this chat, but not write in it.
          </Text>
        )}
      </div>
    </div>
  );
}
