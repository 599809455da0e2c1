/**
 * Each document that a member opens has a copy in IndexedDB, and a mark in localStorage while that
 * copy holds edits that the server has not confirmed. This file names and removes them. It imports
 * nothing, so that signing out does not load the editor.
 */
const PREFIX = "crewroom:document:";

export const copyName = (memberId: string, documentId: string) =>
  `${PREFIX}${memberId}:${documentId}`;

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
export async function offlineDocumentIds(memberId: string): Promise<string[]> {
  const prefix = copyName(memberId, "");
  return (await copyNames(prefix)).map((name) => name.slice(prefix.length));
}

/** Leaves no document's text in this browser. */
export async function clearOfflineDocuments(): Promise<void> {
  await Promise.all((await copyNames(PREFIX)).map(removeCopy));
}
