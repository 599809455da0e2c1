/** What starts an agent. The triggers live in playbooks: this reads and writes them there. */
import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconPencil, IconPlayerPlay, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState, type ReactNode } from "react";
import { AgentLink } from "../../agents/links";
import { api, type AgentDetail, type AgentSources, type Source } from "../../api";
import { ToolButton } from "../../editor/toolbar/ToolButton";
import { parentOf } from "../../files/paths";
import { useFolderLabel } from "../../files/scopes";
import { RemoveButton } from "../../settings/RemoveButton";
import { AgentAvatar, Callout, counted, Loaded, Row, Rows, TimeAgo } from "../../ui";
import { PLAYBOOKS, sourcesQuery, useRunNow } from "../queries";
import { SourceRow } from "../SourceRow";
import { WebhookButton } from "../WebhookButton";
import { RecentFirings } from "./firings";
import { SourceDialog } from "./SourceDialog";

export function Sources({ agent }: { agent: AgentDetail }) {
  const { agentId, name, enabled } = agent;
  const [editing, edit] = useState<{ source?: Source }>();
  const run = useRunNow();
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      Nothing starts this agent by itself. It runs when a member talks to it.
    </Text>
  );
  return (
    <Loaded query={useQuery(sourcesQuery(agentId))}>
      {(all) => (
        <Stack gap="sm">
          <Warnings enabled={enabled} all={all} />
          <Rows empty={empty}>
            {all.sources.map((source) => (
              <Trigger key={source.id} agent={agent} source={source} edit={edit} />
            ))}
          </Rows>
          <Group gap="xs">
            {all.canAdd && (
              <Button
                variant="default"
                leftSection={<IconPlus size={14} />}
                onClick={() => edit({})}
              >
                Add a trigger
              </Button>
            )}
            <Button
              variant="default"
              leftSection={<IconPlayerPlay size={14} />}
              disabled={!enabled}
              loading={run.isPending}
              onClick={() => run.mutate({ agentId, name })}
            >
              Run now
            </Button>
            {agent.playbook && (
              <Text size="sm" ml="auto">
                <PlaybookLink documentId={agent.playbook.documentId}>
                  Open its playbook
                </PlaybookLink>
              </Text>
            )}
          </Group>
          <Callers callers={all.callers} />
          <RecentFirings agentId={agentId} />
          {editing && (
            <SourceDialog agent={agent} all={all} {...editing} onClose={() => edit(undefined)} />
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function PlaybookLink({ documentId, children }: { documentId: string; children: ReactNode }) {
  return (
    <Anchor
      renderRoot={(props) => (
        <Link to="/documents/$documentId" params={{ documentId }} {...props} />
      )}
    >
      {children}
    </Anchor>
  );
}

function Warnings({
  enabled,
  all: { mistakes, pending },
}: {
  enabled: boolean;
  all: AgentSources;
}) {
  if (enabled && mistakes.length + pending.length === 0) return null;
  const icon = <IconAlertTriangle size={16} />;
  return (
    <div>
      {!enabled && <Callout icon={icon}>This agent is off, so nothing starts it.</Callout>}
      {mistakes.map(({ playbookId, line, message }, index) => (
        <Callout key={index} icon={icon} tone="danger">
          <PlaybookLink documentId={playbookId}>Line {line} of the playbook</PlaybookLink>:{" "}
          {message}
        </Callout>
      ))}
      {pending.map((documentId) => (
        <Callout key={documentId} icon={icon} tone="attention">
          A playbook has typed changes that are not in force.{" "}
          <PlaybookLink documentId={documentId}>Review and apply them</PlaybookLink>
        </Callout>
      ))}
    </div>
  );
}

interface TriggerProps {
  agent: AgentDetail;
  source: Source;
  edit: (editing: { source: Source }) => void;
}

function Trigger({ agent: { agentId, name, enabled, playbook }, source, edit }: TriggerProps) {
  const { id, playbookId, playbookPath, agents } = source;
  const label = useFolderLabel();
  const run = useRunNow();
  const params = { path: { id }, query: { agentId } };
  const place = playbookId !== playbook?.documentId && (
    <span>
      <PlaybookLink documentId={playbookId}>{label(parentOf(playbookPath))}</PlaybookLink>
    </span>
  );
  return (
    <SourceRow source={source} place={place}>
      {source.canEdit && (
        <>
          <WebhookButton source={source} />
          <ToolButton
            label="Run this trigger now"
            icon={IconPlayerPlay}
            disabled={!enabled || run.isPending}
            onClick={() => run.mutate({ agentId, name, triggerId: id })}
          />
          <ToolButton
            label="Edit this trigger"
            icon={IconPencil}
            onClick={() => edit({ source })}
          />
          <RemoveButton
            action="Remove"
            name="this trigger"
            remove={() => api.DELETE("/triggers/{id}", { params })}
            from={PLAYBOOKS}
          >
            {agents.length > 1
              ? `It stops starting ${name}, and goes on starting its other agents.`
              : "Its block is taken out of the playbook, whose History keeps the text."}
          </RemoveButton>
        </>
      )}
    </SourceRow>
  );
}

function Callers({ callers }: Pick<AgentSources, "callers">) {
  if (callers.length === 0) return null;
  return (
    <section aria-label="Called by">
      <Text size="sm" fw={500} mb={6}>
        Called by
      </Text>
      <Rows>
        {callers.map(({ agentId, name, count, lastAt }) => (
          <Row
            key={agentId ?? name}
            icon={<AgentAvatar agentId={agentId} name={name} />}
            title={agentId ? <AgentLink agentId={agentId}>{name}</AgentLink> : name}
            detail={
              <>
                {counted(count, "call")} in 30 days · <TimeAgo time={lastAt} />
              </>
            }
          />
        ))}
      </Rows>
    </section>
  );
}
