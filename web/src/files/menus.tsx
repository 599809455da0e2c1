import { Menu } from "@mantine/core";
import {
  IconArrowForward,
  IconDownload,
  IconFilePlus,
  IconFileUpload,
  IconFileZip,
  IconFolderPlus,
  IconFolderUp,
  IconPencil,
  IconTrash,
  type Icon,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Document } from "../api";
import { downloadMarkdown, exportFolder } from "./download";
import type { FileRequest } from "./FileDialog";
import { pickFiles, type Incoming } from "./incoming";
import { useMoveToTrash } from "./mutations";
import { belowScope } from "./paths";
import type { Entry } from "./tree";

interface ItemProps {
  icon: Icon;
  danger?: boolean;
  onClick: () => void;
  children: string;
}

export function Item({ icon: Icon, danger, ...item }: ItemProps) {
  const colour = danger ? "var(--cr-danger)" : undefined;
  return <Menu.Item leftSection={<Icon size={16} />} c={colour} {...item} />;
}

interface EntryProps {
  entry: Entry;
  ask: (request: FileRequest) => void;
  onDelete: () => void;
  children?: ReactNode;
}

function EntryItems({ entry, ask, onDelete, children }: EntryProps) {
  return (
    <>
      <Item icon={IconPencil} onClick={() => ask({ kind: "rename", entry })}>
        Rename
      </Item>
      <Item icon={IconArrowForward} onClick={() => ask({ kind: "move", entry })}>
        Move
      </Item>
      {children}
      <Menu.Divider />
      <Item icon={IconTrash} danger onClick={onDelete}>
        Delete
      </Item>
    </>
  );
}

interface DocumentProps extends Pick<EntryProps, "ask" | "children"> {
  document: Pick<Document, "id" | "path">;
  canWrite: boolean;
}

export function DocumentMenuItems({ document, canWrite, ...items }: DocumentProps) {
  const download = useMutation({ mutationFn: () => downloadMarkdown(document) });
  const trash = useMoveToTrash();
  return (
    <>
      <Item icon={IconDownload} onClick={() => download.mutate()}>
        Download Markdown
      </Item>
      {canWrite && (
        <EntryItems entry={document} onDelete={() => trash.mutate(document)} {...items} />
      )}
    </>
  );
}

interface FolderProps extends Pick<EntryProps, "ask"> {
  path: string;
  name: string;
  canWrite: boolean;
  onImport: (files: Promise<Incoming[]>) => void;
}

/** The menu of a folder, or of a whole scope. */
export function FolderMenuItems({ path, name, canWrite, ask, onImport }: FolderProps) {
  const entry = { path };
  const zip = useMutation({ mutationFn: () => exportFolder(path, name) });
  return (
    <>
      {canWrite && (
        <>
          <Item icon={IconFilePlus} onClick={() => ask({ kind: "newDocument", entry })}>
            New document
          </Item>
          <Item icon={IconFolderPlus} onClick={() => ask({ kind: "newFolder", entry })}>
            New folder
          </Item>
          <Item icon={IconFileUpload} onClick={() => onImport(pickFiles({ multiple: true }))}>
            Import files
          </Item>
          <Item icon={IconFolderUp} onClick={() => onImport(pickFiles({ webkitdirectory: true }))}>
            Import a folder
          </Item>
          <Menu.Divider />
        </>
      )}
      <Item icon={IconFileZip} onClick={() => zip.mutate()}>
        Export as zip
      </Item>
      {canWrite && belowScope(path) && (
        <EntryItems entry={entry} ask={ask} onDelete={() => ask({ kind: "deleteFolder", entry })} />
      )}
    </>
  );
}
