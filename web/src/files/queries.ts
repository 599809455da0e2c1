import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, queryClient, reread, unwrap, type Document } from "../api";
import { useTopic } from "../live";
import { paging } from "./Paged";

export const documentQuery = (id: string) =>
  queryOptions({
    queryKey: ["document", id],
    queryFn: () => unwrap(api.GET("/documents/{id}", { params: { path: { id } } })),
  });

/** How many of a scope's documents are read before the member has to ask for more. */
const AT_ONCE = 1000;

/** The start of a scope, in the order of its paths. */
interface Listing {
  items: Document[];
  nextCursor?: string;
}

async function readScope(scope: string, count: number, cursor?: string, signal?: AbortSignal) {
  const items: Document[] = [];
  do {
    const query = { prefix: `${scope}/`, cursor, pageSize: 100 };
    const page = await unwrap(api.GET("/documents", { params: { query }, signal }));
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor && items.length < count);
  return { items, nextCursor: cursor };
}

export const scopeQuery = (scope: string) =>
  queryOptions({
    queryKey: ["documents", scope],
    queryFn({ queryKey, signal }): Promise<Listing> {
      const shown = queryClient.getQueryData<Listing>(queryKey)?.items.length ?? 0;
      return readScope(scope, Math.max(shown, AT_ONCE), undefined, signal);
    },
    staleTime: Infinity,
  });

export async function readMoreOfScope(scope: string, cursor: string) {
  const { items, nextCursor } = await readScope(scope, AT_ONCE, cursor);
  queryClient.setQueryData(scopeQuery(scope).queryKey, (listed) => {
    if (listed?.nextCursor !== cursor) return listed;
    // An event may have brought a document before its page did.
    const known = new Set(listed.items.map(({ id }) => id));
    return { items: [...listed.items, ...items.filter(({ id }) => !known.has(id))], nextCursor };
  });
}

export const trashQuery = infiniteQueryOptions({
  ...paging,
  queryKey: ["trash"],
  queryFn: ({ pageParam: cursor }) =>
    unwrap(api.GET("/trash", { params: { query: { cursor, pageSize: 100 } } })),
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
  const others = listed?.items.filter(({ id }) => id !== document.id) ?? [];
  const items = removed ? others : [...others, document];
  if (!listed || queryClient.isFetching({ queryKey })) void reread(queryKey);
  else queryClient.setQueryData(queryKey, { ...listed, items });

  if (removed || others.length === listed?.items.length) void reread(trashQuery.queryKey);
  // The event's `canEdit` is not about this member.
  queryClient.setQueryData(
    documentQuery(document.id).queryKey,
    (known) => known && { ...document, canEdit: known.canEdit },
  );
}
