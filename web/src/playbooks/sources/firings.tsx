/** A firing is a trigger's call for a run. Until it has one, and if it never gets one, only these show it. */
import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { Firing } from "../../api";
import { InlineFailure, Row, Rows, Section, TimeAgo } from "../../ui";
import { firingsQuery } from "../queries";

const MOST_SHOWN = 5;

const STATES: Record<Firing["state"], string> = {
  queued: "Queued",
  working: "Working",
  waiting: "Waiting for someone",
  ended: "Ended",
  skipped: "Skipped",
};

export function RecentFirings({ agentId }: { agentId: string }) {
  const query = useQuery(firingsQuery(agentId));
  const firings = query.data?.items ?? [];
  if (firings.length === 0)
    return <InlineFailure of={query} lead="Recent triggers are not shown." />;
  return (
    <section aria-label="Recently fired">
      <Text size="sm" fw={500} mb={6}>
        Recently fired
      </Text>
      <FiringRows firings={firings} />
    </section>
  );
}

export function FiringsWithoutRun({ agentId }: { agentId: string }) {
  const query = useQuery(firingsQuery(agentId));
  const firings = query.data?.items.filter(({ runId }) => !runId) ?? [];
  if (firings.length === 0)
    return <InlineFailure of={query} lead="Recent triggers are not shown." />;
  return (
    <Section title="Not started" description="The latest triggers that are queued or were skipped.">
      <FiringRows firings={firings} />
    </Section>
  );
}

function FiringRows({ firings }: { firings: Firing[] }) {
  return (
    <Rows>
      {firings
        .slice(0, MOST_SHOWN)
        .map(({ id, reason, state, skipped, projectId, runId, firedAt }) => (
          <Row
            key={id}
            title={
              runId ? (
                <Link to="/projects/$projectId/runs/$runId" params={{ projectId, runId }}>
                  {reason}
                </Link>
              ) : (
                reason
              )
            }
            detail={
              <span title={skipped ?? undefined}>
                <TimeAgo time={firedAt} />
                {skipped && ` · ${skipped}`}
              </span>
            }
          >
            {STATES[state]}
          </Row>
        ))}
    </Rows>
  );
}
