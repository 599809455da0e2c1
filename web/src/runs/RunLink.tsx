import { Link } from "@tanstack/react-router";
import type { RunStatus } from "../api";

export function RunLink({
  run: { projectId, runId, title },
}: {
  run: Pick<RunStatus, "projectId" | "runId" | "title">;
}) {
  return (
    <Link to="/projects/$projectId/runs/$runId" params={{ projectId, runId }}>
      {title}
    </Link>
  );
}
