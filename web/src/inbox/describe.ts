/** How a notification reads and where it leads, the same in the bell and on the desktop. */
import { linkOptions } from "@tanstack/react-router";
import type { Notification } from "../api";
import { speakerOf } from "../chat/speaker";
import { counted } from "../ui";

export function kindOf(item: Notification): string {
  switch (item.kind) {
    case "approval":
      return "Approval";
    case "question":
      return "Question";
    case "task":
      return item.subtaskCount > 0
        ? `New task, ${counted(item.subtaskCount, "subtask")}`
        : "New task";
    case "paused":
      return "Playbook paused";
    case "skipped":
      return "Playbook did not run";
    case "limit":
      return "Limit reached";
    case "failed":
    case "indeterminate": {
      const outcome = item.kind === "failed" ? "Failed" : "Outcome unknown";
      return `${speakerOf(item)}: ${outcome}${item.count > 1 ? ` (${item.count} runs)` : ""}`;
    }
  }
}

export function destinationOf(item: Notification) {
  const { projectId } = item;
  if (item.kind === "paused" || item.kind === "skipped") {
    return linkOptions({ to: "/documents/$documentId", params: { documentId: item.documentId } });
  }
  if (item.kind === "limit") {
    const params = { agentId: item.agentId };
    return linkOptions({ to: "/agents/$agentId", params, search: { tab: "runs" } });
  }
  if (item.kind === "task") {
    return linkOptions({
      to: "/projects/$projectId/board",
      params: { projectId },
      search: { task: item.taskId },
    });
  }
  return linkOptions({
    to: "/projects/$projectId/runs/$runId",
    params: { projectId, runId: item.runId },
    search: { gate: "requestId" in item ? item.requestId : undefined },
  });
}
