import { queryOptions } from "@tanstack/react-query";
import { api, listAll, queryClient, reread, unwrap, type Document } from "../api";
import { useTopic } from "../live";

export const documentQuery = (id: string) =>
  queryOptions({
    queryKey: ["document", id],
    queryFn: () => unwrap(api.GET("/documents/{id}", { params: { path: { id } } })),
  });

export const scopeQuery = (scope: string) =>
  queryOptions({
    queryKey: ["documents", scope],
    queryFn: () =>
      listAll((page) =>
        api.GET("/documents", { params: { query: { ...page, prefix: `${scope}/` } } }),
      ),
    staleTime: Infinity,
  });

export const trashQuery = queryOptions({
  queryKey: ["trash"],
  queryFn: () => listAll((query) => api.GET("/trash", { params: { query } })),
  staleTime: 0,
});

/** Keeps what the cache knows of a scope's documents current. */
export function useLiveScope(scope?: string) {
  useTopic(scope && `files:${scope}`, (event) => {
    if (!scope) return;
    if (event.type === "snapshot") void reread(scopeQuery(scope).queryKey);
    if (event.type === "file.changed") applyChange(scope, event.data.document, event.data.removed);
  });
}

function applyChange(scope: string, document: Document, removed: boolean) {
  const { queryKey } = scopeQuery(scope);
  const listed = queryClient.getQueryData(queryKey);
  const others = listed?.filter(({ id }) => id !== document.id) ?? [];
  if (!listed || queryClient.isFetching({ queryKey })) void reread(queryKey);
  else queryClient.setQueryData(queryKey, removed ? others : [...others, document]);

  if (removed || others.length === listed?.length) void reread(trashQuery.queryKey);
  // The event's `canEdit` is not about this member.
  queryClient.setQueryData(
    documentQuery(document.id).queryKey,
    (known) => known && { ...document, canEdit: known.canEdit },
  );
}
