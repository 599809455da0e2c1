import { CloseButton, Text } from "@mantine/core";
import { IconCheckbox, IconFileText, IconPaperclip, type Icon } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { AgentLink } from "../agents/links";
import { api, type ContextItem, type Thread } from "../api";
import { nameOf } from "../files/paths";
import { documentQuery } from "../files/queries";
import { AgentAvatar } from "../ui";
import classes from "./Context.module.css";

export type Subject = Pick<ContextItem, "kind" | "id" | "label">;

/** What the model sees on every turn. The bound agent and the open document cannot be removed. */
export function ContextChips({ thread }: { thread: Thread }) {
  const { agentId, agentName, documentId, context } = thread;
  const beside = useQuery({
    ...documentQuery(documentId ?? ""),
    enabled: documentId !== null,
  }).data;
  const remove = useMutation({
    mutationFn: ({ kind, id }: Subject) =>
      api.DELETE("/threads/{id}/context/{kind}/{itemId}", {
        params: { path: { id: thread.id, kind, itemId: id } },
      }),
  });
  return (
    <ul aria-label="Context" className={classes.chips}>
      {agentId && <Chip subject={{ kind: "agent", id: agentId, label: agentName ?? "Agent" }} />}
      {beside && (!agentId || beside.agentId !== agentId) && (
        <Chip subject={{ kind: "file", id: beside.id, label: nameOf(beside.path) }} />
      )}
      {context
        .filter(({ id }) => id !== agentId && id !== documentId)
        .map((item) => (
          <Chip key={item.id} subject={item} onRemove={() => remove.mutate(item)} />
        ))}
    </ul>
  );
}

function Chip({ subject, onRemove }: { subject: Subject; onRemove?: () => void }) {
  const { label } = subject;
  return (
    <li className={classes.chip}>
      <SubjectLink subject={subject}>
        <SubjectIcon subject={subject} />
        <Text span inherit truncate>
          {label}
        </Text>
      </SubjectLink>
      {onRemove && <CloseButton size={20} aria-label={`Remove ${label}`} onClick={onRemove} />}
    </li>
  );
}

function SubjectLink({
  subject: { kind, id },
  children,
}: {
  subject: Subject;
  children: ReactNode;
}) {
  if (kind === "agent")
    return (
      <AgentLink agentId={id} tab="config">
        {children}
      </AgentLink>
    );
  if (kind === "file")
    return (
      <Link to="/documents/$documentId" params={{ documentId: id }}>
        {children}
      </Link>
    );
  return <span>{children}</span>;
}

const ICONS: Partial<Record<Subject["kind"], Icon>> = { file: IconFileText, task: IconCheckbox };

export function SubjectIcon({ subject: { kind, id, label } }: { subject: Subject }) {
  if (kind === "agent") return <AgentAvatar agentId={id} name={label} size={16} />;
  const Icon = ICONS[kind] ?? IconPaperclip;
  return <Icon size={16} color="var(--cr-muted)" />;
}
