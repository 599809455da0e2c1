/** Queries that several features share. */
import { queryOptions, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, listAll, unwrap } from "./client";
import { hasCode } from "./problem";
import type { AgentSummary, Me, Project } from "./schema";

/** The signed-in member, and the epoch in which they signed in. A restore begins a new one. */
export type Login = Me & { epoch: string };

export const serverEpoch = async () => (await unwrap(api.GET("/status"))).epoch;

/** The signed-in member, or null. */
export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () =>
    Promise.all([unwrap(api.GET("/me")), serverEpoch()])
      .then(([me, epoch]): Login => ({ ...me, epoch }))
      .catch((error: unknown) => {
        if (hasCode(error, "unauthenticated")) return null;
        throw error;
      }),
});

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: () => listAll((query) => api.GET("/projects", { params: { query } })),
});

export const membersQuery = queryOptions({
  queryKey: ["members"],
  queryFn: () => listAll((query) => api.GET("/members", { params: { query } })),
});

export const modelsQuery = queryOptions({
  queryKey: ["models"],
  queryFn: () => listAll((query) => api.GET("/models", { params: { query } })),
});

export const aliasesQuery = queryOptions({
  queryKey: ["models", "aliases"],
  queryFn: () => listAll((query) => api.GET("/model-aliases", { params: { query } })),
});

export const agentsQuery = queryOptions({
  queryKey: ["agents"],
  queryFn: () => listAll((query) => api.GET("/agents", { params: { query } })),
  staleTime: 0,
});

/** Unlike `agentsQuery`, this also has the agents that one of the member's own shadows. */
export const allAgentsQuery = queryOptions({
  queryKey: ["agents", "all"],
  queryFn: () =>
    listAll((page) =>
      api.GET("/agents", { params: { query: { ...page, includeShadowed: true } } }),
    ),
  staleTime: 0,
});

const indexes = new WeakMap<AgentSummary[], Map<string, AgentSummary>>();

/** Every avatar on a page asks for this, so they share one index of each list. */
function byAgentId(agents: AgentSummary[]) {
  const index = indexes.get(agents) ?? new Map(agents.map((it) => [it.agentId, it]));
  indexes.set(agents, index);
  return index;
}

/** For putting a name or a face to an agent's id. */
export function useKnownAgents(enabled = true) {
  return useQuery({ ...allAgentsQuery, staleTime: 60_000, enabled, select: byAgentId }).data;
}

export const dealQuery = (dealId: string) =>
  queryOptions({
    queryKey: ["deals", "deal", dealId],
    queryFn: () => unwrap(api.GET("/deals/{dealId}", { params: { path: { dealId } } })),
  });

export const MeContext = createContext<Login | null>(null);

export function useMe(): Login {
  const me = use(MeContext);
  if (!me) throw new Error("useMe is only for screens behind sign-in");
  return me;
}

export function useProject(projectId: string) {
  return useQuery(projectsQuery).data?.find((project) => project.id === projectId);
}

export function canContribute(project: Project | undefined): boolean {
  return project !== undefined && project.role !== "viewer";
}

/** Everything cached about a run sits under this key, and is reread when Flow says it changed. */
export const runKey = (projectId: string, runId: string) => ["run", projectId, runId];
