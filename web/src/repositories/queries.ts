import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, listAll, unwrap, type RecordState, type StoredRecord } from "../api";
import { paging } from "../files/Paged";

export const RECORD_KINDS = {
  issue: { route: "issues", noun: "issue" },
  pull_request: { route: "pull-requests", noun: "pull request" },
} as const;

export type RecordKind = keyof typeof RECORD_KINDS;
export type RecordName = Pick<StoredRecord, "repositoryOwner" | "repositoryName" | "number">;

export const fullName = ({ repositoryOwner, repositoryName, number }: RecordName) =>
  `${repositoryOwner}/${repositoryName}#${number}`;

/** Also the topic that says when to read again all that is cached under it. */
export const topicOf = (projectId: string) => `repositories:${projectId}`;

export const repositoriesQuery = (projectId: string) =>
  queryOptions({
    queryKey: [topicOf(projectId), "lists", "connected"],
    queryFn: () =>
      listAll((query) =>
        api.GET("/projects/{projectId}/repositories", { params: { path: { projectId }, query } }),
      ),
  });

export const recordsQuery = (
  projectId: string,
  kind: RecordKind,
  filter: { state?: RecordState; search: string },
) =>
  infiniteQueryOptions({
    queryKey: [topicOf(projectId), "lists", kind, filter],
    queryFn({ pageParam: cursor }) {
      const params = { path: { projectId }, query: { ...filter, cursor, pageSize: 25 } };
      return unwrap(api.GET(`/projects/{projectId}/${RECORD_KINDS[kind].route}`, { params }));
    },
    gcTime: 0,
    ...paging,
  });

export function recordQuery(projectId: string, kind: RecordKind, record: RecordName) {
  const { repositoryOwner: owner, repositoryName: name, number } = record;
  const params = { path: { projectId, owner, name, number: String(number) } };
  const route =
    `/projects/{projectId}/${RECORD_KINDS[kind].route}/{owner}/{name}/{number}` as const;
  return queryOptions({
    queryKey: [topicOf(projectId), kind, fullName(record).toLowerCase()],
    queryFn: () => unwrap(api.GET(route, { params })),
  });
}
