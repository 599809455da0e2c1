import { IconHandStop, IconHelpCircle } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { Gate } from "../api";

export function GateIcon({ kind, size = 16 }: { kind: Gate["kind"]; size?: number }) {
  const Icon = kind === "approval" ? IconHandStop : IconHelpCircle;
  return <Icon size={size} color="var(--cr-attention)" aria-hidden />;
}

interface Props {
  gate: Pick<Gate, "projectId" | "runId" | "requestId" | "prompt">;
  onClick?: () => void;
}

/** A gate's prompt, as a link to its decision view. */
export function GateLink({ gate: { projectId, runId, requestId, prompt }, onClick }: Props) {
  return (
    <Link
      to="/projects/$projectId/runs/$runId"
      params={{ projectId, runId }}
      search={{ gate: requestId }}
      onClick={onClick}
    >
      {prompt}
    </Link>
  );
}
