import { Button, Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { api, Problem, queryClient, useMe } from "../api";
import { useOpenDocument, useOpenDocumentId } from "../files/mutations";
import { nameOf } from "../files/paths";
import { scopeQuery } from "../files/queries";
import type { Scope } from "../files/scopes";
import { useReconnecting } from "../live";
import { copyName, hasUnsentEdits, offlineDocumentIds, removeCopy } from "./offline";

/**
 * Removes this browser's copies of documents that the member can no longer read, at the start, after
 * a lost connection, and whenever their scopes change.
 * A copy with unsent edits stays, and the member is led to it.
 */
export function useOfflineSweep(scopes: Scope[]) {
  const me = useMe();
  const openId = useOpenDocumentId();
  const open = useOpenDocument();
  const connected = !useReconnecting();
  const paths = scopes.map(({ path }) => path);

  const offer = (id: string, path = "a document") => {
    const show = () => {
      notifications.hide(id);
      void open(id);
    };
    const message = (
      <Stack gap="xs" align="start">
        This browser holds edits to {nameOf(path)} that may not have been saved.
        <Button variant="default" onClick={show}>
          Open the document
        </Button>
      </Stack>
    );
    notifications.show({ id, message, color: "yellow", autoClose: false });
  };

  useQuery({
    queryKey: ["offline-sweep", me, paths, connected],
    enabled: connected,
    gcTime: 0,
    async queryFn() {
      const lists = await Promise.all(
        scopes
          .filter(({ eager }) => eager)
          .map(({ path }) => queryClient.fetchQuery(scopeQuery(path))),
      );
      const listed = new Map(lists.flatMap(({ items }) => items).map(({ id, path }) => [id, path]));
      for (const id of await offlineDocumentIds(me)) {
        if (id === openId) continue;
        const name = copyName(me, id);
        if (hasUnsentEdits(name)) offer(id, listed.get(id));
        else if (!listed.has(id) && (await isGone(id))) await removeCopy(name);
      }
      return null;
    },
  });
}

/** A list may be partial or a moment old, so only the server's own word counts. */
function isGone(id: string): Promise<boolean> {
  return api.GET("/documents/{id}", { params: { path: { id } } }).then(
    ({ data }) => Boolean(data?.deletedAt),
    (error: unknown) => error instanceof Problem && error.status === 404,
  );
}
