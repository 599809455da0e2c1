import { ActionIcon, Menu } from "@mantine/core";
import { IconDots, IconFolder, IconFolderOpen } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { useState, type CSSProperties, type KeyboardEvent, type ReactNode } from "react";
import type { Document } from "../api";
import { useShown } from "../ui";
import { DocumentIcon } from "./DocumentIcon";
import classes from "./FileTree.module.css";
import { DocumentMenuItems, FolderMenuItems } from "./menus";
import { nameOf } from "./paths";
import { useFolderName } from "./scopes";
import type { Folder } from "./tree";
import { dragSource, useDropTarget, useTree } from "./treeContext";

export function RowMenu({ name, children }: { name: string; children: ReactNode }) {
  const [opened, setOpened] = useState(false);
  // A closed menu would otherwise listen to every key pressed on the page, and each row has one.
  const listening = opened ? {} : { clickOutsideEvents: [] };
  return (
    <Menu position="bottom-start" width={220} opened={opened} onChange={setOpened} {...listening}>
      <Menu.Target>
        <ActionIcon size={22} className={classes.action} aria-label={`Actions for ${name}`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

export function FolderMenu(folder: { path: string; name: string; canWrite: boolean }) {
  const { ask, importInto } = useTree();
  return (
    <RowMenu name={folder.name}>
      <FolderMenuItems {...folder} ask={ask} onImport={(files) => importInto(folder.path, files)} />
    </RowMenu>
  );
}

/** The button that opens and closes a folder or a scope. */
export function Disclosure({ path, children }: { path: string; children: ReactNode }) {
  const { isOpen, toggle } = useTree();
  return (
    <FolderButton open={isOpen(path)} onToggle={() => toggle(path)}>
      {children}
    </FolderButton>
  );
}

interface ButtonProps {
  open: boolean;
  onToggle: () => void;
  children: ReactNode;
}

export function FolderButton({ open, onToggle, children }: ButtonProps) {
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === (open ? "ArrowLeft" : "ArrowRight")) onToggle();
  };
  return (
    <button
      type="button"
      className={classes.main}
      data-row
      aria-expanded={open}
      onClick={onToggle}
      onKeyDown={onKeyDown}
    >
      {children}
    </button>
  );
}

interface FolderProps {
  folder: Folder;
  canWrite: boolean;
  depth: number;
}

export function FolderContents({ folder, canWrite, depth }: FolderProps) {
  const [folders, moreFolders] = useShown(folder.folders);
  const [documents, moreDocuments] = useShown(folder.documents);
  return (
    <ul className={classes.list} style={{ "--depth": depth } as CSSProperties}>
      {folders.map((child) => (
        <FolderRow key={child.path} folder={child} canWrite={canWrite} depth={depth} />
      ))}
      {moreFolders && <li>{moreFolders}</li>}
      {documents.map((document) => (
        <DocumentRow key={document.id} document={document} canWrite={canWrite} />
      ))}
      {moreDocuments && <li>{moreDocuments}</li>}
    </ul>
  );
}

function FolderRow({ folder, canWrite, depth }: FolderProps) {
  const { path } = folder;
  const open = useTree().isOpen(path);
  const name = useFolderName()(nameOf(path));
  const Icon = open ? IconFolderOpen : IconFolder;
  return (
    <li className={classes.target} {...useDropTarget(path, canWrite)}>
      <div className={classes.row} {...dragSource({ path }, canWrite)}>
        <Disclosure path={path}>
          <Icon size={16} color="var(--cr-muted)" />
          <span className={classes.name}>{name}</span>
        </Disclosure>
        <FolderMenu path={path} name={name} canWrite={canWrite} />
      </div>
      {open && <FolderContents folder={folder} canWrite={canWrite} depth={depth + 1} />}
    </li>
  );
}

function DocumentRow({ document, canWrite }: { document: Document; canWrite: boolean }) {
  const { ask } = useTree();
  const { agentId } = document;
  const name = nameOf(document.path);
  return (
    <li className={classes.row} {...dragSource(document, canWrite)}>
      <Link
        {...(agentId
          ? { to: "/agents/$agentId", params: { agentId }, search: { tab: "config" } }
          : { to: "/documents/$documentId", params: { documentId: document.id } })}
        activeOptions={{ includeSearch: false }}
        className={classes.main}
        title={name}
        draggable={false}
        data-row
      >
        <DocumentIcon document={document} />
        <span className={classes.name}>{name}</span>
      </Link>
      <RowMenu name={name}>
        <DocumentMenuItems document={document} canWrite={canWrite} ask={ask} />
      </RowMenu>
    </li>
  );
}
