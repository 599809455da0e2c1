/** The server stores only documents. Folders are what their paths imply. */
import type { Document } from "../api";
import { belowScope, nameOf } from "./paths";

/** What can be renamed, moved or deleted: a document, or a folder if it has no `id`. */
export interface Entry {
  path: string;
  id?: string;
}

export interface Folder {
  path: string;
  folders: Folder[];
  documents: Document[];
}

const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (a: Entry, b: Entry) => collator.compare(nameOf(a.path), nameOf(b.path));

export function buildTree(scope: string, documents: Document[]): Folder {
  const root: Folder = { path: scope, folders: [], documents: [] };
  const known = new Map([[scope, root]]);
  for (const document of documents) {
    let folder = root;
    for (const name of belowScope(document.path).split("/").slice(0, -1)) {
      const path = `${folder.path}/${name}`;
      let child = known.get(path);
      if (!child) {
        child = { path, folders: [], documents: [] };
        known.set(path, child);
        folder.folders.push(child);
      }
      folder = child;
    }
    folder.documents.push(document);
  }
  for (const folder of known.values()) {
    folder.folders.sort(byName);
    folder.documents.sort(byName);
  }
  return root;
}

export function folderPaths(folder: Folder): string[] {
  return folder.folders.flatMap((child) => [child.path, ...folderPaths(child)]);
}
