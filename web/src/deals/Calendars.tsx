import { Button, Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconCalendar, IconFileUpload, IconRefresh } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, canContribute, dealQuery, rawBody, reread, useProject, type Calendar } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { pick } from "../files/incoming";
import { HostHint } from "../settings/HostHint";
import { RemoveButton } from "../settings/RemoveButton";
import { counted, Dialog, InlineError, Loaded, localZone, Row, Rows, TimeAgo } from "../ui";
import classes from "./Deals.module.css";
import { calendarsQuery } from "./queries";

interface Props {
  projectId: string;
  /** Given on a deal's page, where other deals' calendars are left out. */
  dealId?: string;
}

export function CalendarsDialog({ onClose, ...props }: Props & { onClose: () => void }) {
  const { projectId, dealId } = props;
  const canWrite = canContribute(useProject(projectId));
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      No calendar is connected.
    </Text>
  );
  return (
    <Dialog title="Calendars" onClose={onClose} size={560}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          An event is a deal’s meeting if one of the deal’s contacts attends, or if its title has
          the deal’s name. Other events are shown to nobody.
        </Text>
        <Loaded query={useQuery(calendarsQuery(projectId))}>
          {(calendars) => (
            <Rows empty={empty}>
              {calendars
                .filter((it) => !dealId || !it.dealId || it.dealId === dealId)
                .map((calendar) => (
                  <CalendarRow key={calendar.id} calendar={calendar} canWrite={canWrite} />
                ))}
            </Rows>
          )}
        </Loaded>
        {canWrite && <Connect {...props} />}
      </Stack>
    </Dialog>
  );
}

function CalendarRow({ calendar, canWrite }: { calendar: Calendar; canWrite: boolean }) {
  const { id, projectId, dealId, name, origin, addedBy, readAt, upcoming, skipped } = calendar;
  const deal = useQuery({ ...dealQuery(dealId ?? ""), enabled: dealId !== null }).data;
  const params = { path: { projectId, calendarId: id } };
  const refresh = useMutation({
    mutationFn: () => api.POST("/projects/{projectId}/calendars/{calendarId}/refresh", { params }),
  });
  const facts = [
    counted(upcoming, "upcoming event"),
    skipped > 0 && `${skipped} not understood`,
    deal && `all for ${deal.name}`,
    `${origin ?? "a file"}, added by ${addedBy}`,
  ];
  const detail = (
    <div className={classes.wrapped}>
      {facts.filter(Boolean).join(" · ")} · read <TimeAgo time={readAt} />
      {calendar.problem && (
        <Text role="alert" inherit c="var(--cr-danger)">
          {calendar.problem} Its meetings stay as they were last read.
        </Text>
      )}
    </div>
  );
  return (
    <Row icon={<IconCalendar size={16} color="var(--cr-muted)" />} title={name} detail={detail}>
      {canWrite && origin && (
        <ToolButton
          label={`Refresh ${name}`}
          icon={IconRefresh}
          disabled={refresh.isPending}
          onClick={() => refresh.mutate()}
        />
      )}
      {canWrite && (
        <RemoveButton
          action="Disconnect"
          name={name}
          remove={() => api.DELETE("/projects/{projectId}/calendars/{calendarId}", { params })}
          from={calendarsQuery(projectId).queryKey}
        >
          Its meetings leave their deals, and fire no more triggers.
        </RemoveButton>
      )}
    </Row>
  );
}

function Connect({ projectId, dealId }: Props) {
  const [url, setUrl] = useInputState("");
  const [forDeal, setForDeal] = useInputState(false);
  const path = { projectId };
  const options = { dealId: forDeal ? dealId : undefined, timeZone: localZone() };
  const connect = useMutation({
    async mutationFn(file?: File) {
      if (file) {
        const params = { path, query: { name: file.name, ...options } };
        await api.POST("/projects/{projectId}/calendars/import", { params, ...rawBody(file) });
      } else {
        const body = { url: url.trim(), name: null, ...options, dealId: options.dealId ?? null };
        await api.POST("/projects/{projectId}/calendars", { params: { path }, body });
        setUrl("");
      }
    },
    onSuccess: () => reread(calendarsQuery(projectId).queryKey),
    meta: { inlineError: true },
  });
  async function upload() {
    const [file] = await pick({ accept: ".ics,text/calendar" });
    if (file) connect.mutate(file);
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        connect.mutate(undefined);
      }}
    >
      <Stack gap="sm">
        <TextInput
          label="Address of a calendar"
          description="An ICS address, on a host that an admin allows. It is read every 15 minutes."
          placeholder="https://calendar.example.com/basic.ics"
          required
          autoComplete="off"
          value={url}
          onChange={setUrl}
        />
        {dealId && (
          <Checkbox
            label="Every event in it belongs to this deal"
            checked={forDeal}
            onChange={setForDeal}
          />
        )}
        <InlineError error={connect.error} />
        <HostHint error={connect.error} />
        <Group gap="xs" justify="space-between">
          <Button
            variant="default"
            leftSection={<IconFileUpload size={14} />}
            disabled={connect.isPending}
            onClick={() => void upload()}
          >
            Upload an .ics file
          </Button>
          <Button type="submit" loading={connect.isPending}>
            Connect
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
