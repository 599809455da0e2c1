import { Button } from "@mantine/core";
import { IconChecks, IconGauge, IconLayoutKanban, IconPlayerPause } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { useProject, type Notification } from "../api";
import { GateIcon } from "../gates/GateLink";
import { useInbox } from "../live";
import { RunStateIcon } from "../runs/state";
import { useRetry } from "../runs/useRun";
import { EmptyState, LoadingState, Row, Rows, TimeAgo } from "../ui";
import { destinationOf, kindOf } from "./describe";
import { DismissButton } from "./DismissButton";

/** What waits for this member, in every project. The bell and Overview show the same list. */
export function NotificationList({ onOpen }: { onOpen?: () => void }) {
  const { state } = useInbox();
  if (!state) return <LoadingState />;
  const empty = (
    <EmptyState icon={IconChecks} title="Nothing needs you">
      Questions, approvals, new tasks and failed runs show up here.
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
  const source = "addedBy" in item ? item.addedBy : "runTitle" in item && item.runTitle;
  return (
    <Row
      icon={<KindIcon kind={item.kind} />}
      title={
        <Link {...destinationOf(item)} onClick={onOpen}>
          {item.prompt}
        </Link>
      }
      detail={
        <>
          {kindOf(item)} · <TimeAgo time={item.createdAt} />
          {project && ` · ${project.name}`}
          {source && source !== item.prompt && ` · ${source}`}
        </>
      }
    >
      {"canRetry" in item && item.canRetry && <RetryButton threadId={item.sessionId} />}
      <DismissButton item={item} />
    </Row>
  );
}

function KindIcon({ kind }: Pick<Notification, "kind">) {
  if (kind === "task") return <IconLayoutKanban size={16} color="var(--cr-accent)" aria-hidden />;
  if (kind === "paused" || kind === "skipped")
    return <IconPlayerPause size={16} color="var(--cr-attention)" aria-hidden />;
  if (kind === "limit") return <IconGauge size={16} color="var(--cr-attention)" aria-hidden />;
  if (kind === "approval" || kind === "question") return <GateIcon kind={kind} />;
  return <RunStateIcon state={kind} size={16} />;
}

function RetryButton({ threadId }: { threadId: string }) {
  const retry = useRetry(threadId);
  return (
    <Button variant="default" px={10} loading={retry.isPending} onClick={() => retry.mutate()}>
      Retry
    </Button>
  );
}
