import { CloseButton, Text } from "@mantine/core";
import {
  IconBriefcase,
  IconCheckbox,
  IconFileText,
  IconPaperclip,
  type Icon,
} from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { AgentLink } from "../agents/links";
import { api, dealQuery, type ContextItem, type Thread } from "../api";
import { CHANNELS } from "../deals/channels";
import { nameOf } from "../files/paths";
import { documentQuery } from "../files/queries";
import { AgentAvatar } from "../ui";
import classes from "./Context.module.css";

export type Subject = Pick<ContextItem, "kind" | "id" | "label">;

/** What the model sees on every turn. The bound agent, the open document and the deal cannot be removed. */
export function ContextChips({ thread }: { thread: Thread }) {
  const { agentId, agentName, documentId, dealId, context } = thread;
  const deal = useQuery({ ...dealQuery(dealId ?? ""), enabled: dealId !== null }).data;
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
      {deal && <Chip subject={{ kind: "deal", id: deal.id, label: deal.name }} />}
      {context
        .filter(({ id }) => ![agentId, documentId, dealId].includes(id))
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
  if (kind === "deal")
    return (
      <Link to="/deals/$dealId" params={{ dealId: id }}>
        {children}
      </Link>
    );
  return <span>{children}</span>;
}

const ICONS: Partial<Record<Subject["kind"], Icon>> = {
  file: IconFileText,
  task: IconCheckbox,
  deal: IconBriefcase,
};

export function SubjectIcon({ subject: { kind, id, label } }: { subject: Subject }) {
  if (kind === "agent") return <AgentAvatar agentId={id} name={label} size={16} />;
  const Icon =
    ICONS[kind] ??
    Object.values(CHANNELS).find(({ context }) => context === kind)?.icon ??
    IconPaperclip;
  return <Icon size={16} color="var(--cr-muted)" />;
}
