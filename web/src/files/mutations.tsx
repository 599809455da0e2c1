import { Button, Group } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { agentQuery } from "../agents/queries";
import { api, queryClient, unwrap } from "../api";
import { nameOf } from "./paths";
import { documentQuery, trashQuery } from "./queries";
import type { Entry } from "./tree";

export function useOpenDocument() {
  const navigate = useNavigate();
  return (documentId: string) => navigate({ to: "/documents/$documentId", params: { documentId } });
}

/** The document of this page, which on an agent's page is the agent's own. */
export function useOpenDocumentId(): string | undefined {
  const { documentId, agentId = "" } = useParams({ strict: false });
  const agent = useQuery({ ...agentQuery(agentId), enabled: false }).data;
  return documentId ?? agent?.documentId;
}

/** Gives an entry a new path. A document that changes scope gets a new id, which the tab follows. */
export function useMove() {
  const openId = useOpenDocumentId();
  const open = useOpenDocument();
  return async ({ id, path: from }: Entry, to: string) => {
    if (to === from) return;
    if (!id) return void (await api.POST("/folders/move", { body: { from, to } }));
    const request = { params: { path: { id } }, body: { path: to } };
    const moved = await unwrap(api.PATCH("/documents/{id}", request));
    queryClient.setQueryData(documentQuery(moved.id).queryKey, moved);
    if (id === openId && moved.id !== id) await open(moved.id);
  };
}

export async function restoreFromTrash(id: string, path?: string) {
  const request = { params: { path: { id } }, body: { path } };
  const restored = await unwrap(api.POST("/trash/{id}/restore", request));
  queryClient.setQueryData(documentQuery(id).queryKey, restored);
  await queryClient.invalidateQueries(trashQuery);
}

export function useMoveToTrash() {
  const openId = useOpenDocumentId();
  const navigate = useNavigate();
  return useMutation({
    async mutationFn({ id, path }: Entry) {
      if (id) await api.DELETE("/documents/{id}", { params: { path: { id } } });
      else await api.POST("/folders/delete", { body: { path } });
    },
    onSuccess(_, entry) {
      announceTrashed(entry);
      if (entry.id && entry.id === openId) void navigate({ to: "/" });
    },
  });
}

export function announceTrashed(entry: Entry) {
  notifications.show({ id: entry.path, message: <Trashed entry={entry} /> });
}

function Trashed({ entry: { id, path } }: { entry: Entry }) {
  // Notifications are drawn outside the provider of the query client.
  const undo = useMutation(
    { mutationFn: (id: string) => restoreFromTrash(id), onSuccess: () => notifications.hide(path) },
    queryClient,
  );
  return (
    <Group justify="space-between" wrap="nowrap">
      {nameOf(path)} is in the trash.
      {id && (
        <Button variant="default" flex="none" onClick={() => undo.mutate(id)}>
          Undo
        </Button>
      )}
    </Group>
  );
}
