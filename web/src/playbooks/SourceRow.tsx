import { Badge, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Source } from "../api";
import { Moment } from "../ui";
import classes from "./Playbooks.module.css";
import { TRIGGER_LOOKS } from "./triggers";

interface Props {
  source: Source;
  /** Where it is written. */
  place?: ReactNode;
  children?: ReactNode;
}

/** A trigger that is in force: when it fires, what it says, and whom it runs. */
export function SourceRow({ source, place, children }: Props) {
  const { trigger, reading, stage, prose, nextTimes, agents, paused, webhook } = source;
  const Icon = TRIGGER_LOOKS[trigger.type].icon;
  const [next] = nextTimes;
  return (
    <li className={classes.source}>
      <Icon size={16} color="var(--cr-muted)" />
      <div className={classes.about}>
        <Text component="div" size="sm" fw={500}>
          {reading}{" "}
          {stage && (
            <Badge variant="default" c="dimmed">
              {stage}
            </Badge>
          )}
        </Text>
        {prose && (
          <Text size="sm" lineClamp={2}>
            {prose.replace(/\[([^\]]*)\]\(agent:[^)]*\)/g, "$1")}
          </Text>
        )}
        <div className={classes.facts}>
          {next && !paused && (
            <span>
              Next: <Moment time={next} />
            </span>
          )}
          {trigger.type === "webhook" && <span>{describeWebhook(webhook)}</span>}
          <Agents agents={agents} />
          {place}
        </div>
        {paused && (
          <Text size="xs" c="var(--cr-attention)">
            Paused. {paused}
          </Text>
        )}
      </div>
      <div className={classes.actions}>{children}</div>
    </li>
  );
}

function describeWebhook(webhook: Source["webhook"]): string {
  if (!webhook) return "No address yet";
  return webhook.signed ? "Signed calls only" : "Secret address";
}

function Agents({ agents }: Pick<Source, "agents">) {
  if (agents.length === 0) return <span>Runs no agent</span>;
  return (
    <span>
      Runs{" "}
      {agents.map(({ agentId, name, enabled }, index) => (
        <Fragment key={index}>
          {index > 0 && ", then "}
          {name}
          {agentId && !enabled && " (off)"}
        </Fragment>
      ))}
    </span>
  );
}
