import { Button } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, useProject, type Notification } from "../api";
import { GateIcon, GateLink } from "../gates/GateLink";
import { useInbox } from "../live";
import { EmptyState, LoadingState, Row, Rows, TimeAgo } from "../ui";

/** What waits for this member, in every project. The bell and Overview show the same list. */
export function NotificationList({ onOpen }: { onOpen?: () => void }) {
  const { state } = useInbox();
  if (!state) return <LoadingState />;
  const empty = (
    <EmptyState icon={IconChecks} title="Nothing needs you">
      When an agent has a question or wants approval, it shows up here.
    </EmptyState>
  );
  return (
    <Rows empty={empty}>
      {state.notifications.map((item) => (
        <NotificationRow key={item.id} item={item} onOpen={onOpen} />
      ))}
    </Rows>
  );
}

function NotificationRow({ item, onOpen }: { item: Notification; onOpen?: () => void }) {
  const project = useProject(item.projectId);
  const dismiss = useMutation({
    mutationFn: () =>
      api.POST("/notifications/{id}/dismiss", { params: { path: { id: item.id } } }),
  });
  return (
    <Row
      icon={<GateIcon kind={item.kind} />}
      title={<GateLink gate={item} onClick={onOpen} />}
      detail={
        <>
          <TimeAgo time={item.createdAt} /> · {project?.name} · {item.runTitle}
        </>
      }
    >
      <Button
        variant="subtle"
        color="gray"
        c="dimmed"
        px={8}
        loading={dismiss.isPending}
        onClick={() => dismiss.mutate()}
      >
        Dismiss
      </Button>
    </Row>
  );
}
