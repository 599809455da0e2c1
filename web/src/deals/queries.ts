import { queryOptions, useMutation, useQueries, useQuery } from "@tanstack/react-query";
import {
  api,
  dealQuery,
  listAll,
  projectsQuery,
  queryClient,
  reread,
  unwrap,
  type Deal,
  type DealChanges,
} from "../api";
import { useTopic } from "../live";
import { PLAYBOOKS, useLivePlaybooks } from "../playbooks/queries";

export const dealParams = (dealId: string) => ({ params: { path: { dealId } } });

export const dealsQuery = (projectId: string) =>
  queryOptions({
    queryKey: ["deals", "list", projectId],
    queryFn: () =>
      listAll((query) =>
        api.GET("/projects/{projectId}/deals", { params: { path: { projectId }, query } }),
      ),
  });

export const timelineKey = (dealId: string) => ["deals", "timeline", dealId];

export const MEETINGS = ["deals", "meetings"];

export const calendarsQuery = (projectId: string) =>
  queryOptions({
    queryKey: ["deals", "calendars", projectId],
    queryFn: () =>
      listAll((query) =>
        api.GET("/projects/{projectId}/calendars", { params: { path: { projectId }, query } }),
      ),
  });

/** The playbooks that a project's deals follow or may follow, with their stages. */
export function usePipelines(projectId: string) {
  return useQuery({
    queryKey: [...PLAYBOOKS, "pipelines", projectId],
    queryFn: () =>
      listAll((query) =>
        api.GET("/projects/{projectId}/pipelines", { params: { path: { projectId }, query } }),
      ),
  });
}

/** The deals of every project, for a list of suggestions. */
export function useAllDeals(enabled: boolean) {
  const projects = useQuery(projectsQuery).data ?? [];
  const queries = projects.map(({ id }) => ({ ...dealsQuery(id), enabled }));
  const lists = useQueries({ queries });
  return { deals: lists.flatMap(({ data }) => data ?? []), lists };
}

/** Keeps everything that is cached about a project's deals current. */
export function useLiveDeals(projectId: string) {
  useLivePlaybooks();
  useTopic(`deals:${projectId}`, ({ type, data }) => {
    if (type === "snapshot" || type === "denied") void reread(["deals"]);
    if (type === "deal.changed") applyChange(data.deal, data.removed);
    if (type === "activity.changed") void reread(timelineKey(data.activity.dealId));
    if (type === "meetings.changed") void reread(MEETINGS);
    if (type === "calendar.changed") void reread(calendarsQuery(projectId).queryKey);
  });
}

function applyChange(deal: Deal, removed: boolean) {
  const { queryKey } = dealsQuery(deal.projectId);
  const listed = queryClient.getQueryData(queryKey);
  const others = listed?.filter(({ id }) => id !== deal.id) ?? [];
  if (!listed || queryClient.isFetching({ queryKey })) void reread(queryKey);
  else queryClient.setQueryData(queryKey, removed ? others : [...others, deal]);
  void reread(dealQuery(deal.id).queryKey);

  // Another member's own playbook is among the pipelines only while a deal follows it.
  const before = listed?.find(({ id }) => id === deal.id);
  if (before?.playbookId !== deal.playbookId) void reread([...PLAYBOOKS, "pipelines"]);
}

export function useChangeDeal(meta?: { inlineError: true }) {
  return useMutation({
    mutationFn: ({ id, ...body }: DealChanges & { id: string }) =>
      unwrap(api.PATCH("/deals/{dealId}", { ...dealParams(id), body })),
    onSuccess: ({ id }) => reread(dealQuery(id).queryKey),
    meta,
  });
}
