/** Each answer is cached under the selection that asked for it, so a late one shows nowhere. */
import { infiniteQueryOptions, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import {
  api,
  projectsQuery,
  runKey,
  unwrap,
  type Capture,
  type CapturedFile,
  type RunRef,
} from "../api";
import { paging } from "../files/Paged";
import { verify } from "./verify";

export const capturesQuery = ({ projectId, runId }: RunRef, sessionId?: string) =>
  infiniteQueryOptions({
    queryKey: [...runKey(projectId, runId), "captures", sessionId],
    queryFn({ pageParam: cursor }) {
      const params = { path: { projectId, runId }, query: { sessionId, cursor, pageSize: 25 } };
      return unwrap(api.GET("/projects/{projectId}/runs/{runId}/captures", { params }));
    },
    staleTime: 0,
    ...paging,
  });

export function manifestQuery({ projectId, runId }: RunRef, captureId?: string) {
  const params = captureId && { path: { projectId, runId, captureId } };
  return queryOptions({
    queryKey: [...runKey(projectId, runId), "capture", captureId],
    queryFn: params
      ? () => unwrap(api.GET("/projects/{projectId}/runs/{runId}/captures/{captureId}", { params }))
      : skipToken,
    gcTime: 0,
  });
}

/** A file's bytes, once they are checked. They are kept only while shown, and while access stands. */
export function useCapturedBytes({ projectId, runId, id }: Capture, file: CapturedFile) {
  const readable = useQuery(projectsQuery).data?.map((project) => project.id);
  const path = { projectId, runId, captureId: id, path: file.path };
  return useQuery({
    queryKey: ["captured", path, readable],
    async queryFn({ signal }) {
      const { data } = await api.GET(
        "/projects/{projectId}/runs/{runId}/captures/{captureId}/files/{path}",
        { params: { path }, parseAs: "arrayBuffer", signal },
      );
      const bytes = new Uint8Array(data ?? new ArrayBuffer(0));
      verify(bytes, file);
      return bytes;
    },
    retry: false,
    staleTime: Infinity,
    gcTime: 0,
  });
}
