import {
  IconCircleCheck,
  IconCircleDot,
  IconGitMerge,
  IconGitPullRequest,
  IconGitPullRequestClosed,
} from "@tabler/icons-react";
import type { RecordState } from "../api";
import type { RecordKind } from "./queries";

export const STATE_LABELS: Record<RecordState, string> = {
  open: "Open",
  closed: "Closed",
  merged: "Merged",
};

const ICONS = {
  issue: { open: IconCircleDot, closed: IconCircleCheck, merged: IconCircleCheck },
  pull_request: {
    open: IconGitPullRequest,
    closed: IconGitPullRequestClosed,
    merged: IconGitMerge,
  },
};

const COLOURS = { open: "success", closed: "muted", merged: "accent" };

interface Props {
  kind: RecordKind;
  state: RecordState;
  size?: number;
}

export function RecordIcon({ kind, state, size = 16 }: Props) {
  const Icon = ICONS[kind][state];
  return <Icon size={size} color={`var(--cr-${COLOURS[state]})`} style={{ flex: "none" }} />;
}
