/** What has happened on a deal, latest first. Its text comes from outside, and is only ever text. */
import { Anchor, Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconFlag, IconForms, IconPaperclip, IconPlus } from "@tabler/icons-react";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Activity, type ContextItem } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { Paged, paging } from "../files/Paged";
import { RemoveButton } from "../settings/RemoveButton";
import { openDealChat } from "../threads/opening";
import { InlineFailure, lazily, Rows, Section, TimeAgo } from "../ui";
import { CHANNELS } from "./channels";
import classes from "./Deals.module.css";
import { timelineKey } from "./queries";

const AddActivity = lazily(async () => (await import("./AddActivity")).AddActivity);

export function Timeline({ dealId, canWrite }: { dealId: string; canWrite: boolean }) {
  const [adding, { open, close }] = useDisclosure();
  const activities = useInfiniteQuery({
    ...paging,
    queryKey: timelineKey(dealId),
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET("/deals/{dealId}/activities", { params: { path: { dealId }, query: { cursor } } }),
      ),
  });
  const add = canWrite && (
    <Button variant="default" leftSection={<IconPlus size={14} />} onClick={open}>
      Add an activity
    </Button>
  );
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      Nothing yet. Paste in an email thread, a chat or a meeting’s transcript.
    </Text>
  );
  return (
    <Section title="Timeline" action={add}>
      <Paged query={activities}>
        {(items) => (
          <Rows empty={empty}>
            {items.map((activity) => (
              <Entry key={activity.id} activity={activity} canWrite={canWrite} />
            ))}
          </Rows>
        )}
      </Paged>
      {adding && <AddActivity dealId={dealId} onClose={close} />}
    </Section>
  );
}

function Entry({ activity, canWrite }: { activity: Activity; canWrite: boolean }) {
  const { id, dealId, kind, title, text, participants, addedBy, occurredAt } = activity;
  const byline = (
    <>
      {addedBy} · <TimeAgo time={occurredAt} />
    </>
  );
  if (kind === "stage" || kind === "field") {
    const Icon = kind === "stage" ? IconFlag : IconForms;
    return (
      <li className={classes.entry}>
        <Icon size={16} color="var(--cr-muted)" />
        <Text size="sm" c="dimmed" lineClamp={2}>
          {title}: {text} · {byline}
        </Text>
      </li>
    );
  }
  const { icon: Icon, label, context } = CHANNELS[kind];
  const name = title ?? label;
  const params = { path: { dealId, activityId: id } };
  return (
    <li className={classes.entry}>
      <Icon size={16} color="var(--cr-accent)" />
      <div>
        <Text size="sm" fw={550}>
          {name}
        </Text>
        <Text size="xs" c="dimmed" mb={4}>
          {title && `${label} · `}
          {participants.length > 0 && `${participants.join(", ")} · `}
          added by {byline}
        </Text>
        <Body activity={activity} />
      </div>
      {context && <Attach activity={activity} kind={context} name={name} />}
      {canWrite && (
        <RemoveButton
          action="Delete"
          name={name}
          remove={() => api.DELETE("/deals/{dealId}/activities/{activityId}", { params })}
          from={timelineKey(dealId)}
        >
          It leaves the timeline for everyone. This cannot be undone.
        </RemoveButton>
      )}
    </li>
  );
}

function Body({ activity: { id, dealId, text, truncated } }: { activity: Activity }) {
  const [expanded, { toggle }] = useDisclosure();
  const params = { path: { dealId, activityId: id } };
  const whole = useQuery({
    queryKey: ["activity", id],
    queryFn: () => unwrap(api.GET("/deals/{dealId}/activities/{activityId}", { params })),
    enabled: expanded,
    staleTime: Infinity,
  });
  return (
    <>
      <div className={classes.text}>
        {(expanded && whole.data?.text) || (truncated ? `${text}…` : text)}
      </div>
      <InlineFailure of={whole} />
      {truncated && (
        <Anchor component="button" fz="xs" aria-expanded={expanded} onClick={toggle}>
          {expanded ? "Show less" : "Show all"}
        </Anchor>
      )}
    </>
  );
}

interface AttachProps {
  activity: Activity;
  kind: ContextItem["kind"];
  name: string;
}

/** Puts the activity's whole thread in the context of the chat beside the deal. */
function Attach({ activity: { dealId, threadId }, kind, name }: AttachProps) {
  const attach = useMutation({
    async mutationFn() {
      const { id } = await openDealChat(dealId);
      const path = { id, kind, itemId: threadId };
      await api.PUT("/threads/{id}/context/{kind}/{itemId}", { params: { path } });
    },
    onSuccess: () => notifications.show({ message: `“${name}” is attached to the chat.` }),
  });
  return (
    <ToolButton
      label={`Attach ${name} to the chat`}
      icon={IconPaperclip}
      onClick={() => attach.mutate()}
    />
  );
}
