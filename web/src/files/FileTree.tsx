import { useLocalStorage } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { useEffect, useState, type KeyboardEvent } from "react";
import { useMe } from "../api";
import { useOfflineSweep } from "../editor/useOfflineSweep";
import { FileDialog, type FileRequest } from "./FileDialog";
import classes from "./FileTree.module.css";
import { documentInto, useImport } from "./Import";
import { useMove } from "./mutations";
import { isWithin, nameOf, parentOf, scopeOf } from "./paths";
import { documentQuery } from "./queries";
import { useScopes, type Scope } from "./scopes";
import { ScopeSection } from "./ScopeSection";
import type { Entry } from "./tree";
import { TreeContext, type TreeActions } from "./treeContext";

/** The sidebar's documents, by scope. It owns the dialogs, which outlive the rows that open them. */
export function FileTree() {
  const scopes = useScopes();
  const [request, ask] = useState<FileRequest>();
  const { isOpen, toggle, reveal } = useOpenFolders(scopes);
  const importer = useImport();
  const move = useMove();
  const drop = useMutation({
    mutationFn: ({ entry, to }: { entry: Entry; to: string }) => move(entry, to),
  });
  useOfflineSweep(scopes);

  const actions: TreeActions = {
    ask,
    isOpen,
    toggle,
    moveInto(entry, into) {
      if (into === parentOf(entry.path) || isWithin(into, entry.path)) return;
      if (scopeOf(into) !== scopeOf(entry.path)) return ask({ kind: "move", entry, into });
      reveal(into);
      drop.mutate({ entry, to: `${into}/${nameOf(entry.path)}` });
    },
    importInto(folder, files) {
      reveal(folder);
      importer.start({ files, send: documentInto(folder) });
    },
  };

  return (
    <TreeContext value={actions}>
      <div role="group" aria-label="Files" className={classes.tree} onKeyDown={moveFocus}>
        {scopes.map((scope) => (
          <ScopeSection key={scope.path} scope={scope} />
        ))}
      </div>
      {request && <FileDialog request={request} onClose={() => ask(undefined)} />}
      {importer.progress}
    </TreeContext>
  );
}

/** Only eager scopes start open. The folders around the open document open themselves. */
function useOpenFolders(scopes: Scope[]) {
  const [chosen, setChosen] = useLocalStorage<Record<string, boolean>>({
    key: `crewroom:folders:${useMe().id}`,
    defaultValue: {},
    getInitialValueInEffect: false,
    sync: false,
  });
  // An agent's page does not count: all the other agents would unfold beside it.
  const { documentId = "" } = useParams({ strict: false });
  const openPath = useQuery({ ...documentQuery(documentId), enabled: false }).data?.path;
  useEffect(() => {
    if (openPath) setChosen(opening(parentOf(openPath)));
  }, [openPath, setChosen]);

  const isOpen = (path: string) =>
    chosen[path] ?? scopes.some((it) => it.eager && it.path === path);
  return {
    isOpen,
    toggle: (path: string) => setChosen({ ...chosen, [path]: !isOpen(path) }),
    reveal: (folder: string) => setChosen(opening(folder)),
  };
}

function opening(folder: string) {
  const upward = folder.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
  return (chosen: Record<string, boolean>) => ({
    ...chosen,
    ...Object.fromEntries(upward.map((path) => [path, true])),
  });
}

/** Lets the arrow keys walk through the rows of a list. */
export function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-row]")];
  const index = rows.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  event.preventDefault();
  rows[index + step]?.focus();
}
