import { Button, Group, Loader, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Fragment, useDeferredValue } from "react";
import { api, listAll, type Gate, type Message, type Thread, type Turn } from "../api";
import { GateCard, GateStatus } from "../gates/GateCard";
import type { ThreadState } from "../live";
import { AgentAvatar, MemberAvatar, TimeAgo } from "../ui";
import { Markdown } from "../ui/Markdown";
import { speakerOf } from "./speaker";
import { ToolCallView } from "./ToolCallView";
import classes from "./Transcript.module.css";

interface Props {
  state: ThreadState;
  gates: Gate[];
  reviewing?: string;
}

export function Transcript({ state, gates, reviewing }: Props) {
  const { thread, turn, hasEarlier } = state;
  const path = { id: thread.id };
  const history = useMutation({
    mutationFn: () =>
      listAll((query) => api.GET("/threads/{id}/messages", { params: { path, query } })),
  });
  // Where both have a message, the live one is the newer.
  const byId = new Map([...(history.data ?? []), ...state.messages].map((item) => [item.id, item]));
  const messages = [...byId.values()];
  const agent = speakerOf(thread);
  const replying = turn && !["done", "waiting"].includes(turn.state);
  return (
    <div
      role="log"
      aria-label="Messages"
      aria-busy={turn?.state === "running"}
      className={classes.transcript}
    >
      {hasEarlier && !history.data && (
        <Button variant="subtle" loading={history.isPending} onClick={() => history.mutate()}>
          Show earlier messages
        </Button>
      )}
      {messages.map((message, index) => (
        <Fragment key={message.id}>
          {message.role === "user" ? (
            <>
              <Byline name={message.authorName ?? "Member"} time={message.createdAt} />
              <div className={classes.said}>{message.text}</div>
            </>
          ) : (
            <>
              {messages[index - 1]?.role !== "assistant" && (
                <Byline agent name={agent} time={message.createdAt} />
              )}
              <Reply message={message} gates={gates} reviewing={reviewing} />
            </>
          )}
        </Fragment>
      ))}
      {replying && messages.at(-1)?.role !== "assistant" && <Byline agent name={agent} />}
      {replying && <TurnView thread={thread} turn={turn} />}
    </div>
  );
}

function Byline({ name, time, agent }: { name: string; time?: string; agent?: boolean }) {
  const Avatar = agent ? AgentAvatar : MemberAvatar;
  return (
    <div className={classes.byline}>
      <Avatar name={name} size={20} />
      <b>{name}</b>
      {time && <TimeAgo time={time} />}
    </div>
  );
}

const GATE_TOOLS = ["ask_user", "request_approval"];

function Reply({
  message: { text, tools },
  gates,
  reviewing,
}: Omit<Props, "state"> & { message: Message }) {
  // One gate may hold several writes, so gates follow the calls instead of sitting in them.
  const own = gates.filter((gate) => tools.some((call) => call.requestId === gate.requestId));
  const calls = tools.filter((call) => !(call.requestId && GATE_TOOLS.includes(call.name)));
  return (
    <>
      {text && <Markdown text={text} />}
      {calls.map((call) => (
        <ToolCallView key={call.id} call={call} />
      ))}
      {own.map((gate) =>
        gate.requestId === reviewing ? (
          <GateStatus key={gate.requestId} gate={gate} />
        ) : (
          <GateCard key={gate.requestId} gate={gate} inChat />
        ),
      )}
    </>
  );
}

function TurnView({ thread, turn }: { thread: Thread; turn: Turn }) {
  const retry = useMutation({
    mutationFn: () => api.POST("/threads/{id}/retry", { params: { path: { id: thread.id } } }),
  });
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
        <Group role="alert" gap="xs" wrap="nowrap" className={classes.failure}>
          <Text size="sm" flex={1}>
            {turn.failure?.detail}
          </Text>
          {thread.canPost && (
            <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
              Retry
            </Button>
          )}
        </Group>
      )}
    </>
  );
}
