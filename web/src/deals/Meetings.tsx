import { Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCalendar, IconCalendarEvent } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { api, unwrap, type Deal } from "../api";
import { Paged, paging } from "../files/Paged";
import { lazily, Moment, Row, Rows, Section } from "../ui";
import { MEETINGS } from "./queries";

const CalendarsDialog = lazily(async () => (await import("./Calendars")).CalendarsDialog);

export function Meetings({ deal: { id: dealId, projectId, contacts } }: { deal: Deal }) {
  const [showsCalendars, { open, close }] = useDisclosure();
  const meetings = useInfiniteQuery({
    ...paging,
    queryKey: [...MEETINGS, dealId],
    queryFn({ pageParam: cursor }) {
      const params = { path: { dealId }, query: { cursor, pageSize: 3 } };
      return unwrap(api.GET("/deals/{dealId}/meetings", { params }));
    },
  });
  const calendars = (
    <Button variant="default" leftSection={<IconCalendar size={14} />} onClick={open}>
      Calendars
    </Button>
  );
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      None in the next 60 days. They come from a calendar that you connect.
    </Text>
  );
  return (
    <Section
      title="Upcoming meetings"
      description={contacts.length > 0 && `With ${contacts.join(", ")}`}
      action={calendars}
    >
      <Paged query={meetings}>
        {(items) => (
          <Rows empty={empty}>
            {items.map(({ id, title, startsAt, allDay, location, attendees }) => (
              <Row
                key={id}
                icon={<IconCalendarEvent size={16} color="var(--cr-muted)" />}
                title={title}
                detail={[location, attendees.join(", ")].filter(Boolean).join(" · ")}
              >
                <Moment time={startsAt} allDay={allDay} />
              </Row>
            ))}
          </Rows>
        )}
      </Paged>
      {showsCalendars && <CalendarsDialog projectId={projectId} dealId={dealId} onClose={close} />}
    </Section>
  );
}
