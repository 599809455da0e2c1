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
import type { Run } from "../api";

const STATES = {
  idle: { label: "Open", Icon: IconCircle, color: "muted" },
  active: { label: "Working", Icon: IconProgress, color: "accent" },
  blocked: { label: "Waiting", Icon: IconPlayerPause, color: "attention" },
  completed: { label: "Done", Icon: IconCircleCheckFilled, color: "success" },
  failed: { label: "Failed", Icon: IconCircleXFilled, color: "danger" },
  cancelled: { label: "Cancelled", Icon: IconCircleMinus, color: "muted" },
  indeterminate: { label: "Outcome unknown", Icon: IconHelpCircle, color: "attention" },
};

export function RunStateIcon({ state }: Pick<Run, "state">) {
  const { Icon, color } = STATES[state];
  return <Icon size={14} color={`var(--cr-${color})`} aria-hidden />;
}

export function RunStateLabel({ state }: Pick<Run, "state">) {
  return (
    <Group component="span" gap={5} fz="xs" c="dimmed" wrap="nowrap" flex="none">
      <RunStateIcon state={state} />
      {STATES[state].label}
    </Group>
  );
}
