import { IconFile, IconFileText, IconFolder, IconFolderOpen } from "@tabler/icons-react";
import { useMemo, useState, type CSSProperties } from "react";
import type { CapturedFile, Manifest } from "../api";
import classes from "../files/FileTree.module.css";
import { nameOf, parentOf, scopeOf } from "../files/paths";
import { FolderButton } from "../files/rows";
import { useFolderLabel } from "../files/scopes";
import { buildTree, type Folder } from "../files/tree";
import { Split } from "../ui/Split";
import { FileView } from "./FileView";

type Files = Folder<CapturedFile>;

interface Selection {
  selected?: CapturedFile;
  onSelect: (file: CapturedFile) => void;
}

const IN_SCOPE = /^(user|organisation|(project|deal)\/[\da-f-]{36,})\//;

const firstFile = ({ folders: [folder], documents }: Files): CapturedFile | undefined =>
  folder ? firstFile(folder) : documents[0];

/** A capture's file tree, beside the file that is open. */
export function CaptureFiles({ manifest }: { manifest: Manifest }) {
  const { files } = manifest;
  const folderLabel = useFolderLabel(
    files.map(({ path }) => path).filter((it) => IN_SCOPE.test(it)),
  );
  const areDocuments = useMemo(
    () => files.every(({ path, format }) => format === "markdown" && IN_SCOPE.test(path)),
    [files],
  );
  // A document's path holds ids, where people know a project or an agent by its name.
  const known = ({ path }: CapturedFile) =>
    `${(folderLabel(parentOf(path)) || scopeOf(path)).replaceAll(" / ", "/")}/${nameOf(path)}`;
  const pathOf = areDocuments ? known : ({ path }: CapturedFile) => path;
  const root = buildTree("", files, pathOf);
  const [chosen, setChosen] = useState<CapturedFile>();
  const selected = chosen ?? firstFile(root);
  const tree = (
    <nav aria-label="Captured files" className={classes.tree}>
      <Contents folder={root} depth={0} selected={selected} onSelect={setChosen} />
    </nav>
  );
  return (
    <Split tree={tree}>
      {selected && (
        <FileView key={selected.path} capture={manifest} file={selected} title={pathOf(selected)} />
      )}
    </Split>
  );
}

interface FolderProps extends Selection {
  folder: Files;
  depth: number;
}

function Contents({ folder, depth, ...selection }: FolderProps) {
  return (
    <ul className={classes.list} style={{ "--depth": depth } as CSSProperties}>
      {folder.folders.map((child) => (
        <FolderRow key={child.path} folder={child} depth={depth} {...selection} />
      ))}
      {folder.documents.map((file) => (
        <FileRow key={file.path} file={file} {...selection} />
      ))}
    </ul>
  );
}

function FolderRow({ depth, ...props }: FolderProps) {
  const [open, setOpen] = useState(true);
  const Icon = open ? IconFolderOpen : IconFolder;
  return (
    <li>
      <div className={classes.row}>
        <FolderButton open={open} onToggle={() => setOpen(!open)}>
          <Icon size={16} color="var(--cr-muted)" />
          <span className={classes.name}>{nameOf(props.folder.path)}</span>
        </FolderButton>
      </div>
      {open && <Contents depth={depth + 1} {...props} />}
    </li>
  );
}

function FileRow({ file, selected, onSelect }: Selection & { file: CapturedFile }) {
  const Icon = file.format === "binary" ? IconFile : IconFileText;
  return (
    <li className={classes.row}>
      <button
        type="button"
        className={classes.main}
        aria-current={file.path === selected?.path && "page"}
        onClick={() => onSelect(file)}
      >
        <Icon size={16} color="var(--cr-muted)" />
        <span className={classes.name}>{nameOf(file.path)}</span>
      </button>
    </li>
  );
}
