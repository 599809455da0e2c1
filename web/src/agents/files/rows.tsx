import { IconFolder, IconFolderOpen, IconRoute, IconStarFilled } from "@tabler/icons-react";
import { Link, useNavigate } from "@tanstack/react-router";
import { createContext, use, useState, type CSSProperties, type ReactNode } from "react";
import type { AgentOutputFile } from "../../api";
import { DocumentIcon } from "../../files/DocumentIcon";
import classes from "../../files/FileTree.module.css";
import { Item } from "../../files/menus";
import { nameOf } from "../../files/paths";
import { FolderButton, RowMenu } from "../../files/rows";
import type { Folder } from "../../files/tree";

export type ListedFile = Pick<
  AgentOutputFile,
  "documentId" | "path" | "documentType" | "displayPath"
> &
  Partial<Pick<AgentOutputFile, "run">>;

interface Files {
  openId?: string;
  defaultId: string | null;
  /** The items of a file's menu. */
  itemsOf(file: ListedFile): ReactNode;
}

export const FilesContext = createContext(null as unknown as Files);

interface FolderProps {
  folder: Folder<ListedFile>;
  depth: number;
}

export function Contents({ folder, depth }: FolderProps) {
  return (
    <ul className={classes.list} style={{ "--depth": depth } as CSSProperties}>
      {folder.folders.map((child) => (
        <FolderRow key={child.path} folder={child} depth={depth} />
      ))}
      {folder.documents.map((file) => (
        <FileRow key={file.documentId} file={file} />
      ))}
    </ul>
  );
}

const holds = ({ documents, folders }: FolderProps["folder"], id?: string): boolean =>
  documents.some(({ documentId }) => documentId === id) || folders.some((it) => holds(it, id));

/** Until the member says otherwise, a folder is open if the open file is in it. */
function FolderRow({ folder, depth }: FolderProps) {
  const [chosen, setChosen] = useState<boolean>();
  const { openId } = use(FilesContext);
  const open = chosen ?? holds(folder, openId);
  const Icon = open ? IconFolderOpen : IconFolder;
  return (
    <li>
      <div className={classes.row}>
        <FolderButton open={open} onToggle={() => setChosen(!open)}>
          <Icon size={16} color="var(--cr-muted)" />
          <span className={classes.name}>{nameOf(folder.path)}</span>
        </FolderButton>
      </div>
      {open && <Contents folder={folder} depth={depth + 1} />}
    </li>
  );
}

function FileRow({ file }: { file: ListedFile }) {
  const files = use(FilesContext);
  const { openId, defaultId } = files;
  const { documentId, path, run } = file;
  const navigate = useNavigate();
  const name = nameOf(path);
  const row = {
    className: classes.main,
    title: name,
    "data-row": true,
    children: (
      <>
        <DocumentIcon document={file} />
        <span className={classes.name}>{name}</span>
        {documentId === defaultId && (
          <IconStarFilled size={11} color="var(--cr-muted)" title="Opens by default" />
        )}
      </>
    ),
  };
  return (
    <li className={classes.row}>
      {file.documentType === "agent" ? (
        <Link to="/documents/$documentId" params={{ documentId }} {...row} />
      ) : (
        <Link
          to="."
          search={{ tab: "files", file: documentId }}
          aria-current={documentId === openId ? "page" : undefined}
          {...row}
        />
      )}
      <RowMenu name={name}>
        {run && (
          <Item
            icon={IconRoute}
            onClick={() => void navigate({ to: "/projects/$projectId/runs/$runId", params: run })}
          >
            Open its run
          </Item>
        )}
        {files.itemsOf(file)}
      </RowMenu>
    </li>
  );
}
