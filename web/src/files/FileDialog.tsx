import { api, unwrap } from "../api";
import { Confirm, lazily } from "../ui";
import { NameDialog } from "./NameDialog";
import { useMove, useMoveToTrash, useOpenDocument } from "./mutations";
import { joinPath, nameOf, parentOf, withExtension } from "./paths";
import { useFolderLabel } from "./scopes";
import type { Entry } from "./tree";

const MoveDialog = lazily(async () => (await import("./MoveDialog")).MoveDialog);

/** Something that the member asked to do with an entry, and that needs more from them. */
export interface FileRequest {
  kind: "newDocument" | "newFolder" | "rename" | "move" | "deleteFolder";
  entry: Entry;
  into?: string;
}

export function FileDialog({ request, onClose }: { request: FileRequest; onClose: () => void }) {
  const { kind, entry, into } = request;
  const label = useFolderLabel();
  const open = useOpenDocument();
  const move = useMove();
  const trash = useMoveToTrash();

  const create = async (name: string) => {
    const body = { path: `${entry.path}/${joinPath(name)}`, markdown: "" };
    await open((await unwrap(api.POST("/documents", { body }))).id);
  };

  switch (kind) {
    case "newDocument":
      return (
        <NameDialog
          title="New document"
          action="Create"
          hint={`In ${label(entry.path)}. Slashes make folders.`}
          submit={(name) => create(withExtension(name))}
          onClose={onClose}
        />
      );
    case "newFolder":
      return (
        <NameDialog
          title="New folder"
          action="Create"
          hint={`In ${label(entry.path)}. It starts with an empty document.`}
          submit={(name) => create(`${name}/Untitled.md`)}
          onClose={onClose}
        />
      );
    case "rename":
      return (
        <NameDialog
          title={`Rename ${nameOf(entry.path)}`}
          action="Rename"
          initial={nameOf(entry.path)}
          submit={(name) => move(entry, `${parentOf(entry.path)}/${joinPath(name)}`)}
          onClose={onClose}
        />
      );
    case "move":
      return <MoveDialog entry={entry} into={into} onClose={onClose} />;
    case "deleteFolder":
      return (
        <Confirm
          opened
          title={`Delete ${nameOf(entry.path)}?`}
          action="Move to trash"
          onConfirm={() => trash.mutate(entry)}
          onClose={onClose}
        >
          Every document in this folder goes to the trash, where it can be restored.
        </Confirm>
      );
  }
}
