/**
 * Each document that a member opens has a copy in IndexedDB, and a mark in localStorage while that
 * copy holds edits that the server has not confirmed. This file names and removes them. It imports
 * no code, so that signing out does not load the editor.
 *
 * A name includes the server's epoch. So after a restore no copy is opened, or uploaded, again.
 */
import type { Login } from "../api";

const PREFIX = "crewroom:document:";

export type Owner = Pick<Login, "id" | "epoch">;

export const copyName = ({ id, epoch }: Owner, documentId: string) =>
  `${PREFIX}${id}:${epoch}:${documentId}`;

export const hasUnsentEdits = (name: string) => localStorage.getItem(name) !== null;

export function removeCopy(name: string): Promise<void> {
  localStorage.removeItem(name);
  return new Promise((resolve, reject) => {
    const request = indexedDB.deleteDatabase(name);
    request.onsuccess = () => resolve();
    request.onerror = () => reject(request.error);
  });
}

async function copyNames(prefix: string): Promise<string[]> {
  const databases = await indexedDB.databases();
  return databases.flatMap(({ name }) => (name?.startsWith(prefix) ? name : []));
}

/** The ids of the documents that this browser holds for a member. */
export async function offlineDocumentIds(owner: Owner): Promise<string[]> {
  const prefix = copyName(owner, "");
  return (await copyNames(prefix)).map((name) => name.slice(prefix.length));
}

/** The member's copies from before the server was restored from a backup. */
export async function earlierCopies(owner: Owner) {
  const names = await copyNames(`${PREFIX}${owner.id}:`);
  return names
    .filter((name) => !name.startsWith(copyName(owner, "")))
    .map((name) => ({ name, documentId: name.slice(name.lastIndexOf(":") + 1) }));
}

/** How many of the member's copies hold text that the server lacks: unsent, or lost in a restore. */
export async function countUnsavedCopies(owner: Owner): Promise<number> {
  const current = await copyNames(copyName(owner, ""));
  return current.filter(hasUnsentEdits).length + (await earlierCopies(owner)).length;
}

/** Leaves no document's text in this browser. */
export async function clearOfflineDocuments(): Promise<void> {
  await Promise.all((await copyNames(PREFIX)).map(removeCopy));
}
