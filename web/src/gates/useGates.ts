import { skipToken, useQuery } from "@tanstack/react-query";
import { api, listAll, runKey } from "../api";
import { useTopic } from "../live";

/** A run's gates, open and closed, kept current. A chat with no message yet has no run. */
export function useGates(projectId?: string | null, runId?: string | null) {
  useTopic(projectId ? `flow:${projectId}` : undefined);
  const path = projectId && runId ? { projectId, runId } : undefined;
  return useQuery({
    queryKey: [...runKey(projectId ?? "", runId ?? ""), "gates"],
    queryFn: path
      ? () =>
          listAll((query) =>
            api.GET("/projects/{projectId}/runs/{runId}/gates", { params: { path, query } }),
          )
      : skipToken,
    staleTime: 0,
  });
}
