import { notifications } from "@mantine/notifications";
import { queryOptions, useMutation } from "@tanstack/react-query";
import { api, queryClient, reread, unwrap, type AgentSummary, type HeaderChanges } from "../api";
import { useTopic } from "../live";

export const FOLDERS = [
  { value: "core", label: "Core" },
  { value: "background", label: "Background" },
  { value: "in-conversation", label: "In conversation" },
] satisfies { value: AgentSummary["folder"]; label: string }[];

export const agentParams = (agentId: string) => ({ params: { path: { agentId } } });

export const agentQuery = (agentId: string) =>
  queryOptions({
    queryKey: ["agents", agentId],
    queryFn: () => unwrap(api.GET("/agents/{agentId}", agentParams(agentId))),
  });

export const outputsQuery = (agentId: string) =>
  queryOptions({
    queryKey: ["agent-files", agentId, "outputs"],
    queryFn: () => unwrap(api.GET("/agents/{agentId}/outputs", agentParams(agentId))),
  });

export const memoryQuery = (agentId: string) =>
  queryOptions({
    queryKey: ["agent-files", agentId, "memory"],
    queryFn: () => unwrap(api.GET("/agents/{agentId}/memory", agentParams(agentId))),
  });

export const runsKey = (agentId: string) => ["agent-runs", agentId];

/** Keeps everything that is cached about an agent current. */
export function useLiveAgent(agentId: string) {
  useTopic(`agent:${agentId}`, ({ type }) => {
    if (type !== "run.changed") void reread(["agent-files", agentId]);
    if (type === "run.changed" || type === "snapshot") void reread(runsKey(agentId));
    if (type !== "run.changed" && type !== "file.changed") void reread(["agents", agentId]);
  });
}

/** Changes some keys of the header, and leaves every other byte of it alone. */
export function useHeaderChange(agentId: string, meta?: { inlineError: true }) {
  return useMutation({
    mutationFn: (body: HeaderChanges) =>
      unwrap(api.PATCH("/agents/{agentId}/header", { ...agentParams(agentId), body })),
    onSuccess: (agent) => queryClient.setQueryData(agentQuery(agentId).queryKey, agent),
    // Two quick changes to one key must reach the server in the order they were made.
    scope: { id: agentId },
    meta,
  });
}

/** Takes a path in the agent's folder, "none" to open nothing, or null to reset. */
export function useSetDefaultFile(agentId: string) {
  return useMutation({
    mutationFn: (defaultFile: string | null) =>
      unwrap(
        api.PUT("/agents/{agentId}/default-file", {
          ...agentParams(agentId),
          body: { defaultFile },
        }),
      ),
    onSuccess({ defaultFile, exists }) {
      if (!defaultFile || exists) return;
      notifications.show({ message: `${defaultFile} will open once the agent writes it.` });
    },
  });
}
