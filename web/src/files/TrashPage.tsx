import { ActionIcon, Button } from "@mantine/core";
import { IconTrash, IconTrashX } from "@tabler/icons-react";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, hasCode, queryClient, type Document } from "../api";
import { Confirm, EmptyState, PageBody, PageHeader } from "../ui";
import classes from "./DocumentList.module.css";
import { DocumentSummary } from "./DocumentSummary";
import { NameDialog } from "./NameDialog";
import { restoreFromTrash } from "./mutations";
import { Paged } from "./Paged";
import { joinPath, nameOf, parentOf } from "./paths";
import { trashQuery } from "./queries";

export function TrashPage() {
  return (
    <>
      <PageHeader title="Trash" />
      <PageBody>
        <Paged query={useInfiniteQuery(trashQuery)}>
          {(documents) =>
            documents.length === 0 ? (
              <EmptyState icon={IconTrash} title="The trash is empty">
                Deleted documents wait here until you restore them or delete them for good.
              </EmptyState>
            ) : (
              <ul className={classes.list} aria-label="Deleted documents">
                {documents.map((document) => (
                  <TrashRow key={document.id} document={document} />
                ))}
              </ul>
            )
          }
        </Paged>
      </PageBody>
    </>
  );
}

function TrashRow({ document }: { document: Document }) {
  const { id, path, canEdit } = document;
  const name = nameOf(path);
  const [dialog, setDialog] = useState<"rename" | "purge">();
  const close = () => setDialog(undefined);
  const restore = useMutation({
    mutationFn: () =>
      restoreFromTrash(id).catch((error: unknown) => {
        if (!hasCode(error, "path_taken")) throw error;
        setDialog("rename");
      }),
  });
  const purge = useMutation({
    mutationFn: () => api.DELETE("/trash/{id}", { params: { path: { id } } }),
    onSuccess: () => queryClient.invalidateQueries(trashQuery),
  });

  return (
    <li className={classes.item}>
      <DocumentSummary document={document} />
      {canEdit && (
        <>
          <Button variant="default" loading={restore.isPending} onClick={() => restore.mutate()}>
            Restore
          </Button>
          <ActionIcon aria-label={`Delete ${name} for good`} onClick={() => setDialog("purge")}>
            <IconTrashX size={16} />
          </ActionIcon>
        </>
      )}
      {dialog === "rename" && (
        <NameDialog
          title="Restore under another name"
          action="Restore"
          initial={name}
          hint="Another document has taken this name."
          submit={(name) => restoreFromTrash(id, `${parentOf(path)}/${joinPath(name)}`)}
          onClose={close}
        />
      )}
      <Confirm
        opened={dialog === "purge"}
        title={`Delete ${name} for good?`}
        action="Delete for good"
        onConfirm={() => purge.mutate()}
        onClose={close}
      >
        Its text and its history cannot be brought back.
      </Confirm>
    </li>
  );
}
