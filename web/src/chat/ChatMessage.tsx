/** The parts of a message, shared by the transcript and a message that is shown by itself. */
import { Button, Group, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Message, Thread } from "../api";
import { AgentAvatar, MemberAvatar, TimeAgo } from "../ui";
import { Markdown } from "../ui/Markdown";
import classes from "./Transcript.module.css";

export type Place = Pick<Thread, "id" | "agentId" | "projectId" | "runId">;

interface BylineProps {
  agent: string;
  /** None while the agent's reply is still coming. */
  message?: Message;
  /** Makes the time a link to the message. */
  thread?: Place;
}

export function Byline({ agent, message, thread }: BylineProps) {
  const member = message?.role === "user" ? (message.authorName ?? "Member") : undefined;
  const time = message && <TimeAgo time={message.createdAt} />;
  return (
    <div className={classes.byline}>
      {member ? (
        <MemberAvatar name={member} size={20} />
      ) : (
        <AgentAvatar agentId={thread?.agentId} name={agent} size={20} />
      )}
      <b>{member ?? agent}</b>
      {message && thread?.projectId && thread.runId ? (
        <Link
          to="/projects/$projectId/runs/$runId"
          params={{ projectId: thread.projectId, runId: thread.runId }}
          search={{ thread: thread.id, message: message.id }}
        >
          {time}
        </Link>
      ) : (
        time
      )}
    </div>
  );
}

export function MessageText({ message: { role, text } }: { message: Message }) {
  if (role === "user") return <div className={classes.said}>{text}</div>;
  return text && <Markdown text={text} />;
}

interface FailureProps {
  retrying: boolean;
  /** None for a member who may not retry. */
  onRetry?: () => void;
  children: ReactNode;
}

export function Failure({ retrying, onRetry, children }: FailureProps) {
  return (
    <Group role="alert" gap="xs" wrap="nowrap" className={classes.failure}>
      <Text size="sm" flex={1}>
        {children}
      </Text>
      {onRetry && (
        <Button variant="default" loading={retrying} onClick={onRetry}>
          Retry
        </Button>
      )}
    </Group>
  );
}
