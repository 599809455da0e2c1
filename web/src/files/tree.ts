/** The server stores only documents. Folders are what their paths imply. */
import type { Document } from "../api";
import { belowScope, nameOf } from "./paths";

/** What can be renamed, moved or deleted: a document, or a folder if it has no `id`. */
export interface Entry {
  path: string;
  id?: string;
}

export interface Folder<T = Document> {
  path: string;
  folders: Folder<T>[];
  documents: T[];
}

const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (a: Entry, b: Entry) => collator.compare(nameOf(a.path), nameOf(b.path));

/** `inside` gives a document's path below the root. */
export function buildTree<T extends Entry>(
  scope: string,
  documents: T[],
  inside = (document: T) => belowScope(document.path),
): Folder<T> {
  const root: Folder<T> = { path: scope, folders: [], documents: [] };
  const known = new Map([[scope, root]]);
  for (const document of documents) {
    let folder = root;
    for (const name of inside(document).split("/").slice(0, -1)) {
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
