import { Button, Loader, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Fragment, useDeferredValue } from "react";
import type { Gate, Message, Thread, Turn } from "../api";
import { GateCard, GateStatus } from "../gates/GateCard";
import { placeGates } from "../gates/placeGates";
import { loadEarlierMessages, type ThreadState } from "../live";
import { useRetry } from "../runs/useRun";
import { Markdown } from "../ui/Markdown";
import { Byline, Failure, MessageText } from "./ChatMessage";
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
        <Fragment key={message.id}>
          {(message.role === "user" || messages[index - 1]?.role !== "assistant") && (
            <Byline agent={agent} message={message} thread={thread} />
          )}
          <MessageText message={message} />
          {message.tools
            .filter((call) => !(call.requestId && GATE_TOOLS.includes(call.name)))
            .map((call) => (
              <ToolCallView key={call.id} call={call} />
            ))}
          {message.role === "user" && gatesAfter.has(message.id) && <Byline agent={agent} />}
          {gatesAfter
            .get(message.id)
            ?.map((gate) =>
              gate.requestId === reviewing ? (
                <GateStatus key={gate.requestId} gate={gate} />
              ) : (
                <GateCard key={gate.requestId} gate={gate} inChat />
              ),
            )}
        </Fragment>
      ))}
      {replying && messages.at(-1)?.role !== "assistant" && <Byline agent={agent} />}
      {replying && <TurnView thread={thread} turn={turn} />}
    </div>
  );
}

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
    <Button variant="subtle" mt={8} loading={isPending} onClick={() => mutate()}>
      Show earlier messages
    </Button>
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
