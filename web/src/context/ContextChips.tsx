import { CloseButton, Text } from "@mantine/core";
import { IconFileText } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { AgentLink } from "../agents/links";
import { agentsQuery, api, type ContextItem, type Thread } from "../api";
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
  const { kind, id, label } = subject;
  const face = (
    <>
      <SubjectIcon subject={subject} />
      <Text span inherit truncate>
        {label}
      </Text>
    </>
  );
  return (
    <li className={classes.chip}>
      {kind === "agent" ? (
        <AgentLink agentId={id} tab="config">
          {face}
        </AgentLink>
      ) : (
        <Link to="/documents/$documentId" params={{ documentId: id }}>
          {face}
        </Link>
      )}
      {onRemove && <CloseButton size={20} aria-label={`Remove ${label}`} onClick={onRemove} />}
    </li>
  );
}

export function SubjectIcon({ subject: { kind, id, label } }: { subject: Subject }) {
  if (kind === "agent") return <AgentFace agentId={id} name={label} size={16} />;
  return <IconFileText size={16} color="var(--cr-muted)" />;
}

/** The avatar of an agent of which only the id and the name are at hand. */
export function AgentFace({
  agentId,
  ...face
}: {
  agentId: string | null;
  name: string;
  size: number;
}) {
  const agents = useQuery({ ...agentsQuery, staleTime: 60_000, enabled: agentId !== null }).data;
  return <AgentAvatar avatar={agents?.find((it) => it.agentId === agentId)?.avatar} {...face} />;
}
