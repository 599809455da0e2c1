import { Button, Loader, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { memo, useDeferredValue, useMemo } from "react";
import type { Gate, Message, Thread, Turn } from "../api";
import { GateCard, GateStatus } from "../gates/GateCard";
import { placeGates } from "../gates/placeGates";
import { loadEarlierMessages, type ThreadState } from "../live";
import { useRetry } from "../runs/useRun";
import { Markdown } from "../ui/Markdown";
import { Byline, Failure, MessageText, type Place } from "./ChatMessage";
import { speakerOf } from "./speaker";
import { ToolCallView } from "./ToolCallView";
import classes from "./Transcript.module.css";

interface Props {
  state: ThreadState;
  gates: Gate[];
  reviewing?: string;
}

/** Calls that are shown as the gate that they opened. */
const GATE_TOOLS = ["ask_user", "request_approval"];

export function Transcript({ state, gates, reviewing }: Props) {
  const { thread, messages, turn, hasEarlier } = state;
  const agent = speakerOf(thread);
  const { id, agentId, projectId, runId } = thread;
  // The thread itself changes with each message, and would have every entry drawn again.
  const place = useMemo(() => ({ id, agentId, projectId, runId }), [id, agentId, projectId, runId]);
  const replying = turn && !["done", "waiting"].includes(turn.state);
  const gatesAfter = placeGates(
    messages,
    gates.filter((gate) => gate.sessionId === thread.id),
  );
  return (
    <div
      role="log"
      aria-label="Messages"
      aria-busy={turn?.state === "running"}
      className={classes.transcript}
    >
      {hasEarlier && messages[0] && <Earlier thread={thread} than={messages[0]} />}
      {messages.map((message, index) => (
        <Entry
          key={message.id}
          message={message}
          continues={message.role === "assistant" && messages[index - 1]?.role === "assistant"}
          agent={agent}
          thread={place}
          gates={gatesAfter.get(message.id)}
          reviewing={reviewing}
        />
      ))}
      {replying && messages.at(-1)?.role !== "assistant" && <Byline agent={agent} />}
      {replying && <TurnView thread={thread} turn={turn} />}
    </div>
  );
}

interface EntryProps {
  message: Message;
  /** It follows another of the agent's, under the same byline. */
  continues: boolean;
  agent: string;
  thread: Place;
  gates?: Gate[];
  reviewing?: string;
}

/** Memoised, so that each piece of a reply costs the same however long the thread is. */
const Entry = memo(function Entry(props: EntryProps) {
  const { message, continues, agent, thread, gates, reviewing } = props;
  return (
    <>
      {!continues && <Byline agent={agent} message={message} thread={thread} />}
      <MessageText message={message} />
      {message.tools
        .filter((call) => !(call.requestId && GATE_TOOLS.includes(call.name)))
        .map((call) => (
          <ToolCallView key={call.id} call={call} threadId={thread.id} />
        ))}
      {message.role === "user" && gates && <Byline agent={agent} />}
      {gates?.map((gate) =>
        gate.requestId === reviewing ? (
          <GateStatus key={gate.requestId} gate={gate} />
        ) : (
          <GateCard key={gate.requestId} gate={gate} inChat />
        ),
      )}
    </>
  );
});

function Earlier({ thread, than }: { thread: Thread; than: Message }) {
  const { mutate, isError, isPending } = useMutation({
    mutationFn: () => loadEarlierMessages(thread.id, than.id),
    meta: { inlineError: true },
  });
  return isError ? (
    <Failure retrying={isPending} onRetry={() => mutate()}>
      Could not load earlier messages.
    </Failure>
  ) : (
    <div>
      <Button variant="subtle" fullWidth mt={8} loading={isPending} onClick={() => mutate()}>
        Show earlier messages
      </Button>
    </div>
  );
}

const FINAL_FAILURES = ["too_many_steps", "outcome_unknown"];

function TurnView({ thread, turn }: { thread: Thread; turn: Turn }) {
  const retry = useRetry(thread.id);
  const canRetry = thread.canPost && !FINAL_FAILURES.includes(turn.failure?.code ?? "");
  // A long reply is parsed again for each piece, so pieces are skipped when they come too fast.
  const text = useDeferredValue(turn.text);
  return (
    <>
      {turn.text && <Markdown text={text} />}
      {(turn.state === "running" || turn.state === "queued") && (
        <Loader type="dots" size={20} color="gray" role="img" aria-label="Working" />
      )}
      {turn.state === "stopped" && (
        <Text size="sm" c="dimmed">
          Stopped.
        </Text>
      )}
      {turn.state === "failed" && (
        <Failure retrying={retry.isPending} onRetry={canRetry ? () => retry.mutate() : undefined}>
          {turn.failure?.detail}
        </Failure>
      )}
    </>
  );
}
