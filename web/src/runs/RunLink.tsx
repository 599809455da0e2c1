import { Link } from "@tanstack/react-router";
import type { Run } from "../api";

export function RunLink({ run: { projectId, runId, title } }: { run: Run }) {
  return (
    <Link to="/projects/$projectId/runs/$runId" params={{ projectId, runId }}>
      {title}
    </Link>
  );
}
