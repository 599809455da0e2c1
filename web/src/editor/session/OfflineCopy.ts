import { fromBase64, toBase64 } from "lib0/buffer";
import { IndexeddbPersistence } from "y-indexeddb";
import * as Y from "yjs";
import { hasUnsentEdits, removeCopy } from "../offline";

/**
 * This browser's copy of a document. IndexedDB drops the writes that it has not finished when the
 * page goes, so a leaving page also puts its unconfirmed updates in the copy's localStorage mark.
 */
export class OfflineCopy {
  private readonly database: IndexeddbPersistence;
  private unconfirmed: Uint8Array[] = [];
  /** What an earlier page left in the mark, and this one has taken over. */
  private inherited: string | null = null;

  constructor(
    private readonly name: string,
    private readonly doc: Y.Doc,
  ) {
    this.database = new IndexeddbPersistence(name, doc);
    addEventListener("pagehide", this.keepLastEdits);
    doc.on("destroy", () => removeEventListener("pagehide", this.keepLastEdits));
  }

  async load() {
    const connection = await this.database._db;
    // Signing out in another tab deletes the database, and writing to it would then throw.
    connection.addEventListener("versionchange", () => void this.database.destroy());
    await this.database.whenSynced;
    this.inherited = localStorage.getItem(this.name);
    if (this.inherited) Y.applyUpdate(this.doc, fromBase64(this.inherited));
  }

  isOriginOf(origin: unknown): boolean {
    return origin === this.database;
  }

  noteEdit(update: Uint8Array) {
    this.unconfirmed.push(update);
    if (!hasUnsentEdits(this.name)) localStorage.setItem(this.name, "");
  }

  noteConfirmed() {
    this.unconfirmed = [];
    // Another tab may have closed since, and left edits that this one never had.
    const left = localStorage.getItem(this.name);
    if (!left || left === this.inherited) localStorage.removeItem(this.name);
  }

  async discard() {
    await this.database.destroy();
    await removeCopy(this.name);
  }

  private readonly keepLastEdits = () => {
    const earlier = localStorage.getItem(this.name);
    // With no mark, the member has signed out or discarded the edits.
    if (earlier === null || this.unconfirmed.length === 0) return;
    const updates = earlier ? [fromBase64(earlier), ...this.unconfirmed] : this.unconfirmed;
    localStorage.setItem(this.name, toBase64(Y.mergeUpdates(updates)));
  };
}
