import { createContext, use, useState, type DragEvent } from "react";
import type { FileRequest } from "./FileDialog";
import { droppedFiles, type Incoming } from "./incoming";
import type { Entry } from "./tree";

/** What the tree's rows ask of the tree. */
export interface TreeActions {
  ask: (request: FileRequest) => void;
  moveInto: (entry: Entry, folder: string) => void;
  importInto: (folder: string, files: Promise<Incoming[]>) => void;
  isOpen: (path: string) => boolean;
  toggle: (path: string) => void;
}

export const TreeContext = createContext<TreeActions | null>(null);

export function useTree(): TreeActions {
  const tree = use(TreeContext);
  if (!tree) throw new Error("useTree is only for rows of the file tree");
  return tree;
}

const ENTRY_TYPE = "application/x-crewroom-entry";

export function dragSource({ id, path }: Entry, canWrite: boolean) {
  return {
    draggable: canWrite,
    onDragStart: (event: DragEvent) =>
      event.dataTransfer.setData(ENTRY_TYPE, JSON.stringify({ id, path })),
  };
}

/** Lets a folder receive the tree's own entries, and files from the member's computer. */
export function useDropTarget(folder: string, canWrite: boolean) {
  const { moveInto, importInto } = useTree();
  const [over, setOver] = useState(false);

  const claim = (event: DragEvent) => {
    const { types } = event.dataTransfer;
    if (!canWrite || !(types.includes(ENTRY_TYPE) || types.includes("Files"))) return false;
    event.preventDefault();
    // The innermost folder takes it.
    event.stopPropagation();
    return true;
  };

  return {
    "data-drop": over || undefined,
    onDragOver: (event: DragEvent) => setOver(claim(event)),
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (!claim(event)) return;
      const entry = event.dataTransfer.getData(ENTRY_TYPE);
      if (entry) moveInto(JSON.parse(entry) as Entry, folder);
      else importInto(folder, droppedFiles(event.dataTransfer));
    },
  };
}
