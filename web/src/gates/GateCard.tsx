import { Stack, Text } from "@mantine/core";
import { IconCircleCheck, IconCircleMinus, IconCircleX } from "@tabler/icons-react";
import { canContribute, useProject, type Gate } from "../api";
import { InlineError, TimeLeft } from "../ui";
import { Markdown } from "../ui/Markdown";
import { useAnswer } from "./answer";
import { Change } from "./changes";
import { ApprovalButtons, QuestionForm } from "./controls";
import classes from "./GateCard.module.css";
import { GateIcon } from "./GateLink";

const OUTCOMES = {
  approved: { label: "Approved", Icon: IconCircleCheck, color: "var(--cr-success)" },
  answered: { label: "Answered", Icon: IconCircleCheck, color: "var(--cr-success)" },
  rejected: { label: "Rejected", Icon: IconCircleX, color: "var(--cr-danger)" },
  expired: { label: "Expired", Icon: IconCircleMinus, color: "var(--cr-muted)" },
  cancelled: { label: "Cancelled", Icon: IconCircleMinus, color: "var(--cr-muted)" },
};

const REMEMBERED = { once: "", chat: ", for this chat", always: ", from now on" };

interface Props {
  gate: Gate;
  /** In a chat, the composer takes a written answer, and a decided change is folded away. */
  inChat?: boolean;
}

export function GateCard({ gate, inChat = false }: Props) {
  const project = useProject(gate.projectId);
  const answer = useAnswer(gate);
  const pending = gate.state === "pending";
  const controls = { gate, answer, inChat };
  return (
    <Stack
      role="group"
      aria-label={gate.kind === "approval" ? "Approval" : "Question"}
      gap={10}
      className={classes.card}
      data-pending={pending}
      data-in-chat={inChat}
    >
      <GateStatus gate={gate} />
      <Markdown text={gate.prompt} />
      {(pending || !inChat) &&
        gate.changes.map((change, index) => <Change key={index} change={change} />)}
      {gate.answer && <blockquote className={classes.answer}>{gate.answer}</blockquote>}
      <InlineError error={answer.error} />
      {pending && project?.role === "viewer" && (
        <Text size="sm" c="dimmed">
          You are a viewer in this project. An owner or a contributor can answer.
        </Text>
      )}
      {pending &&
        canContribute(project) &&
        (gate.kind === "approval" ? (
          <ApprovalButtons {...controls} />
        ) : (
          <QuestionForm {...controls} />
        ))}
    </Stack>
  );
}

export function GateStatus({ gate }: { gate: Gate }) {
  const { state, kind, expiresAt, answeredBy, remember } = gate;
  if (state === "pending") {
    return (
      <div className={classes.status} style={{ color: "var(--cr-attention)" }}>
        <GateIcon kind={kind} size={14} />
        {kind === "approval" ? "Needs approval" : "Needs an answer"}
        {expiresAt && <TimeLeft until={expiresAt} />}
      </div>
    );
  }
  const { label, Icon, color } = OUTCOMES[state];
  return (
    <div className={classes.status} style={{ color }}>
      <Icon size={14} />
      {answeredBy ? `${label} by ${answeredBy}` : label}
      {state === "approved" && REMEMBERED[remember]}
    </div>
  );
}
