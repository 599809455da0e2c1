import { Group } from "@mantine/core";
import {
  IconCircle,
  IconCircleCheckFilled,
  IconCircleMinus,
  IconCircleXFilled,
  IconHelpCircle,
  IconPlayerPause,
  IconProgress,
} from "@tabler/icons-react";
import type { Run, RunStatus } from "../api";
import { awaitsStart } from "./stages";

const STATES = {
  idle: { label: "Open", Icon: IconCircle, color: "muted" },
  active: { label: "Working", Icon: IconProgress, color: "accent" },
  blocked: { label: "Waiting", Icon: IconPlayerPause, color: "attention" },
  completed: { label: "Done", Icon: IconCircleCheckFilled, color: "success" },
  failed: { label: "Failed", Icon: IconCircleXFilled, color: "danger" },
  cancelled: { label: "Cancelled", Icon: IconCircleMinus, color: "muted" },
  indeterminate: { label: "Outcome unknown", Icon: IconHelpCircle, color: "attention" },
};

export const labelOf = (run: RunStatus) =>
  awaitsStart(run) ? "Not started" : STATES[run.state].label;

export function RunStateIcon({ state, size = 14 }: { state: Run["state"]; size?: number }) {
  const { Icon, color } = STATES[state];
  return <Icon size={size} color={`var(--cr-${color})`} aria-hidden />;
}

export function RunStateLabel({ run }: { run: RunStatus }) {
  return (
    <Group component="span" gap={5} fz="xs" c="dimmed" wrap="nowrap" flex="none">
      <RunStateIcon state={run.state} />
      {labelOf(run)}
    </Group>
  );
}
