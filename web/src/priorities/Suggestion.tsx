/** The coordinator's suggestion is only text in its chat, until the member applies it from here. */
import { Button, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type NewPriority, type Priority, type ToolCall } from "../api";
import { InlineError, InlineFailure } from "../ui";
import classes from "./Priorities.module.css";
import { editPriority, prioritiesQuery, usePriorityWrite } from "./queries";
import { Values, type Fields } from "./Values";

interface Suggested {
  priorityId: string | null;
  changes: Fields;
}

export function Suggestion({ call }: { call: ToolCall }) {
  const { action } = Object(call.arguments) as { action?: unknown };
  const suggests = action === "suggest" && call.state === "done";
  if (!suggests || !call.result) return null;
  return <Card callId={call.id} {...(JSON.parse(call.result) as Suggested)} />;
}

const spelt = ({ outcome, notes, state, checklist }: Fields) =>
  JSON.stringify([outcome, notes, state, checklist?.map(({ text, done }) => [text, done])]);

const sameFieldsOf = (priority: Priority, changes: Fields): Fields =>
  Object.fromEntries(Object.entries(priority).filter(([field]) => field in changes));

/**
 * The call's id as the key makes two tabs add one Priority. If what that key made has been deleted
 * since, its id is the key of the next.
 */
async function addOnce(body: NewPriority, key: string): Promise<string> {
  const params = { header: { "Idempotency-Key": key } };
  const { priorityId } = await unwrap(api.POST("/chief-of-staff/priorities", { params, body }));
  const { items } = await unwrap(api.GET("/chief-of-staff/priorities"));
  return items.some((it) => it.priorityId === priorityId) ? priorityId : addOnce(body, priorityId);
}

function Card({ callId, priorityId, changes }: Suggested & { callId: string }) {
  const listed = useQuery(prioritiesQuery);
  const { data } = listed;
  const [addedId, setAddedId] = useState<string>();
  const current = data?.items.find((it) =>
    priorityId
      ? it.priorityId === priorityId
      : it.outcome === changes.outcome || it.priorityId === addedId,
  );
  const now = current && sameFieldsOf(current, changes);
  const apply = usePriorityWrite<unknown>(() =>
    current
      ? editPriority(current.priorityId, { ...changes, expectedRevision: current.revision })
      : addOnce(changes as NewPriority, callId).then(setAddedId),
  );
  const applied = priorityId ? now && spelt(now) === spelt(changes) : now;
  const gone = data && priorityId && !current;
  const over = applied ? "Applied" : gone && "This Priority was deleted";
  return (
    <Stack role="group" aria-label="Suggestion" gap="xs" className={classes.suggestion}>
      <Group justify="space-between" wrap="nowrap" mih={30}>
        <Text size="sm" fw={550}>
          {priorityId
            ? `Change ${current ? `“${current.outcome}”` : "a Priority"}`
            : "Add a Priority"}
        </Text>
        {over ? (
          <span className={classes.muted}>{over}</span>
        ) : (
          <Button
            flex="none"
            disabled={!data}
            loading={apply.isPending}
            onClick={() => apply.mutate()}
          >
            Apply
          </Button>
        )}
      </Group>
      <SimpleGrid minColWidth={200} autoFlow="auto-fit" spacing="xs">
        {now && !applied && <Values title="Now" fields={now} />}
        <Values title="Suggested" fields={changes} />
      </SimpleGrid>
      <InlineFailure of={listed} />
      <InlineError error={apply.error} />
    </Stack>
  );
}
