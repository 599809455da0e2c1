/** The agent's document, shown as what it means: a form over its header, then its live text. */
import { Text, UnstyledButton } from "@mantine/core";
import { IconChevronRight } from "@tabler/icons-react";
import { useLocation } from "@tanstack/react-router";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { queryClient, type AgentDetail } from "../../api";
import { EmbeddedDocument } from "../../editor/lazy";
import { documentQuery } from "../../files/queries";
import { useSourcesSummary } from "../../playbooks/sources/useSourcesSummary";
import { lazily, LoadingState } from "../../ui";
import classes from "./Config.module.css";
import { summariseGrants, summariseSettings } from "./summaries";

const Sources = lazily(
  async () => (await import("../../playbooks/sources/Sources")).Sources,
  <LoadingState />,
);

const Connections = lazily(
  async () => (await import("./Connections")).Connections,
  <LoadingState />,
);

const Settings = lazily(async () => (await import("./Settings")).Settings, <LoadingState />);

export function ConfigTab({ agent, gone }: { agent: AgentDetail; gone: boolean }) {
  const { documentId, canEdit } = agent;
  const { ref } = useAddress("instructions");
  // The text is locked and unlocked with the form, when the agent's editors change.
  useEffect(() => {
    queryClient.setQueryData(
      documentQuery(documentId).queryKey,
      (known) => known && { ...known, canEdit },
    );
  }, [documentId, canEdit]);
  return (
    <div className={classes.page}>
      <div className={classes.column}>
        {!gone && <HeaderForm agent={agent} />}
        <section
          ref={ref}
          id="instructions"
          aria-label="Instructions"
          tabIndex={-1}
          className={classes.instructions}
        >
          <EmbeddedDocument documentId={documentId} title="Instructions" inline />
        </section>
      </div>
    </div>
  );
}

function HeaderForm({ agent }: { agent: AgentDetail }) {
  const { canEdit, headerProblem: problem } = agent;
  const sources = useSourcesSummary(agent.agentId);
  return (
    <>
      {problem && (
        <div role="alert" className={classes.notice}>
          <strong>Line {problem.line} of its Markdown cannot be read.</strong> {problem.message} It
          does not run until that is mended, under Properties below.
        </div>
      )}
      {!canEdit && (
        <Text size="sm" c="dimmed" mb="sm">
          Only its editors can change this agent. Duplicate it to have a copy of your own.
        </Text>
      )}
      <div className={classes.panels}>
        <Panel id="settings" title="Settings" summary={summariseSettings(agent)}>
          <Settings agent={agent} />
        </Panel>
        <Panel id="sources" title="Sources" {...sources}>
          <Sources agent={agent} />
        </Panel>
        <Panel
          id="connections"
          title="Connections"
          summary={summariseGrants(agent)}
          urgent={agent.grantsPending}
        >
          <Connections agent={agent} />
        </Panel>
      </div>
    </>
  );
}

/** Brings a section into view each time its address is visited, also by the same link again. */
function useAddress(id: string) {
  const ref = useRef<HTMLElement>(null);
  const visit = useLocation({ select: ({ hash, state }) => hash === id && (state.key ?? id) });
  useEffect(() => {
    if (!visit) return;
    ref.current?.focus({ preventScroll: true });
    ref.current?.scrollIntoView();
  }, [visit]);
  return { ref, visit };
}

interface PanelProps {
  id: string;
  title: string;
  summary: string;
  urgent?: boolean;
  children: ReactNode;
}

function Panel({ id, title, summary, urgent, children }: PanelProps) {
  const { ref, visit } = useAddress(id);
  const [state, setState] = useState({ visit, open: Boolean(visit) });
  if (visit !== state.visit) setState({ visit, open: state.open || Boolean(visit) });
  const { open } = state;
  return (
    <section ref={ref} id={id} aria-label={title} tabIndex={-1} className={classes.panel}>
      <h2>
        <UnstyledButton
          className={classes.toggle}
          aria-expanded={open}
          onClick={() => setState({ visit, open: !open })}
        >
          <IconChevronRight size={14} />
          {title}
          <Text span size="xs" ml="auto" c={urgent ? "var(--cr-attention)" : "dimmed"} truncate>
            {summary}
          </Text>
        </UnstyledButton>
      </h2>
      {open && <div className={classes.content}>{children}</div>}
    </section>
  );
}
