import { queryOptions, skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { api, runKey, unwrap, type RunRef } from "../api";
import { useTopic } from "../live";

/** A run, kept current. A chat with no message yet has none. */
export function useRun(projectId?: string | null, runId?: string | null) {
  useTopic(projectId ? `flow:${projectId}` : undefined);
  const path = projectId && runId ? { projectId, runId } : undefined;
  return useQuery({
    queryKey: runKey(projectId ?? "", runId ?? ""),
    queryFn: path
      ? () => unwrap(api.GET("/projects/{projectId}/runs/{runId}", { params: { path } }))
      : skipToken,
    staleTime: 0,
  });
}

export function treeQuery({ projectId, runId }: RunRef) {
  const params = { path: { projectId, runId } };
  return queryOptions({
    queryKey: [...runKey(projectId, runId), "tree"],
    queryFn: () => unwrap(api.GET("/projects/{projectId}/runs/{runId}/tree", { params })),
    staleTime: 0,
  });
}

export function useRunAction({ projectId, runId }: RunRef) {
  return useMutation({
    mutationFn: (action: "start" | "complete" | "cancel") =>
      api.POST(`/projects/{projectId}/runs/{runId}/${action}`, {
        params: { path: { projectId, runId } },
      }),
  });
}

export function useRetry(threadId: string) {
  return useMutation({
    mutationFn: () => api.POST("/threads/{id}/retry", { params: { path: { id: threadId } } }),
  });
}
