import { Button, Group, Text } from "@mantine/core";
import { IconArrowRight, IconHelpCircle } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { Run } from "../api";
import { speakerOf } from "../chat/speaker";
import { GateCard } from "../gates/GateCard";
import { GateIcon, GateLink } from "../gates/GateLink";
import { useGates } from "../gates/useGates";
import { AgentAvatar, EmptyState, Loaded, PageBody, Row, Rows, Section, TimeAgo } from "../ui";

export function Decision({ run, requestId }: { run: Run; requestId: string }) {
  const { projectId, runId } = run;
  const openRun = (
    <Button
      variant="subtle"
      rightSection={<IconArrowRight size={14} />}
      renderRoot={(props) => (
        <Link to="/projects/$projectId/runs/$runId" params={{ projectId, runId }} {...props} />
      )}
    >
      Open the run
    </Button>
  );
  return (
    <Loaded query={useGates(projectId, runId)}>
      {(gates) => {
        const gate = gates.find((other) => other.requestId === requestId);
        const others = gates.filter((other) => other !== gate && other.state === "pending");
        if (!gate) {
          return (
            <EmptyState icon={IconHelpCircle} title="This run has no such request" action={openRun}>
              The link may be incomplete. The run shows everything that it has asked.
            </EmptyState>
          );
        }
        return (
          <PageBody width={680}>
            <section aria-label="Decision">
              <Group gap={8} mb="sm" wrap="nowrap">
                <AgentAvatar agentId={run.agentId} name={speakerOf(run)} />
                <Text size="sm" c="dimmed" flex={1} truncate>
                  <Text span inherit c="var(--mantine-color-text)" fw={600}>
                    {speakerOf(run)}
                  </Text>{" "}
                  · <TimeAgo time={gate.createdAt} />
                </Text>
                {openRun}
              </Group>
              <GateCard gate={gate} />
            </section>
            {others.length > 0 && (
              <Section title="Also waiting in this run">
                <Rows>
                  {others.map((other) => (
                    <Row
                      key={other.requestId}
                      icon={<GateIcon kind={other.kind} />}
                      title={<GateLink gate={other} />}
                    />
                  ))}
                </Rows>
              </Section>
            )}
          </PageBody>
        );
      }}
    </Loaded>
  );
}
