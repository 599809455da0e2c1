/**
 * One tab's hold on one document: the Y.Doc, its copy in IndexedDB and its socket.
 *
 * The copy loads first, so that the handshake carries any edits from an earlier visit. A dropped
 * socket reconnects for ever. A refusal ends the session, and the copy goes with it, unless it
 * holds unsent edits: those stay until the member has been offered them and lets them go. After
 * a restore the copy stays as well, since even what the server confirmed may now be only here.
 */
import { HocuspocusProviderWebsocket } from "@hocuspocus/provider";

import { Awareness } from "y-protocols/awareness";
import * as Y from "yjs";
import { socketUrl } from "../../api";
import { copyName, hasUnsentEdits, type Owner } from "../offline";
import { SCHEMA_VERSION } from "../schema";
import { OfflineCopy } from "./OfflineCopy";
import { Provider } from "./Provider";

const ENDINGS = {
  4400: "malformed",
  4401: "signedOut",
  4403: "accessLost",
  4404: "gone",
  4409: "restored",
  4413: "tooLarge",
} as const;

/** Edits that have waited this long for a confirmation are not being saved. */
const PATIENCE_MS = 5000;
/** Keys that are closer together than this are one stretch of typing. */
const PAUSE_MS = 400;

export type Ending = (typeof ENDINGS)[keyof typeof ENDINGS];

export interface SessionState {
  /** There is a text to show, from the server or from this browser's copy. */
  loaded: boolean;
  connection: "connecting" | "online" | "offline";
  /** Edits made in this browser that the server has not confirmed. */
  unsent: boolean;
  /** The member has edited within the last moment. */
  typing: boolean;
  readOnly: boolean;
  outdated: boolean;
  storageFailing: boolean;
  /** The server has gone quiet about edits that it was sent. */
  overdue: boolean;
  /** What the member typed into parts that someone else had deleted. */
  recovered: string[];
  ending?: Ending;
}

/** Whether the server is there, and is not saving. */
export const cannotSave = (state: SessionState) =>
  state.storageFailing ||
  (state.overdue && state.unsent && state.connection === "online" && !state.readOnly);

type ServerNotice =
  | { crewroom: "outdated" }
  | { crewroom: "recovered"; text: string }
  | { crewroom: "storage"; ok: boolean };

export class Session {
  readonly doc = new Y.Doc();
  readonly fragment = this.doc.getXmlFragment("default");
  readonly awareness = new Awareness(this.doc);
  state: SessionState;

  private readonly copy: OfflineCopy;
  private readonly socket: HocuspocusProviderWebsocket;
  private readonly provider: Provider;
  private readonly listeners = new Set<() => void>();
  private overdueTimer?: ReturnType<typeof setTimeout>;
  private pauseTimer?: ReturnType<typeof setTimeout>;
  private unconfirmed = 0;

  constructor(
    readonly owner: Owner,
    readonly documentId: string,
  ) {
    const name = copyName(owner, documentId);
    this.state = {
      loaded: false,
      connection: "connecting",
      unsent: hasUnsentEdits(name),
      typing: false,
      readOnly: false,
      outdated: false,
      storageFailing: false,
      overdue: false,
      recovered: [],
    };
    this.socket = new HocuspocusProviderWebsocket({
      url: socketUrl(`/hocuspocus?schema=${SCHEMA_VERSION}&epoch=${owner.epoch}`),
      autoConnect: false,
      delay: 500,
      minDelay: 250,
      maxDelay: 5000,
    });
    this.provider = new Provider({
      name: documentId,
      document: this.doc,
      awareness: this.awareness,
      websocketProvider: this.socket,
      onAuthenticated: ({ scope }) => this.set({ readOnly: scope === "readonly" }),
      onAuthenticationFailed: () => this.end("gone"),
      onSynced: () => this.onSynced(),
      onUnsyncedChanges: ({ number }) => {
        this.watchForSilence(number);
        this.onAcknowledged();
      },
      onStateless: ({ payload }) => this.onNotice(payload),
      onClose: ({ event }) => this.onClose(event.code),
    });
    this.provider.attach();
    this.copy = new OfflineCopy(name, this.doc);
    this.doc.on("update", (update, origin) => {
      if (origin === this.provider || this.copy.isOriginOf(origin)) return;
      this.copy.noteEdit(update);
      this.set({ unsent: true, typing: true });
      clearTimeout(this.pauseTimer);
      this.pauseTimer = setTimeout(() => this.set({ typing: false }), PAUSE_MS);
    });
    void this.copy.load().finally(() => this.start());
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Resolves once the server has everything that was typed here, or cannot be waited for. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        const { unsent, connection, readOnly } = this.state;
        if (unsent && connection !== "offline" && !readOnly) return;
        stop();
        resolve();
      };
      const stop = this.subscribe(check);
      check();
    });
  }

  dismissRecovered() {
    this.set({ recovered: [] });
  }

  /** Removes this browser's copy, with any unsent edits in it. */
  discard(): Promise<void> {
    return this.copy.discard();
  }

  destroy() {
    this.listeners.clear();
    clearTimeout(this.overdueTimer);
    clearTimeout(this.pauseTimer);
    this.provider.destroy();
    this.socket.destroy();
    this.doc.destroy();
  }

  private start() {
    if (this.doc.isDestroyed) return;
    this.set({ loaded: this.fragment.length > 0 });
    void this.socket.connect();
  }

  private onSynced() {
    this.set({ loaded: true, connection: "online" });
    const { readOnly, outdated, unsent } = this.state;
    // The member's role was lowered while these edits waited.
    if (readOnly && !outdated && unsent) this.end("accessLost");
  }

  private onNotice(payload: string) {
    // Other clients' stateless messages are relayed too, and may hold anything.
    if (!payload.startsWith('{"crewroom"')) return;
    const notice = JSON.parse(payload) as ServerNotice;
    if (notice.crewroom === "outdated") this.set({ outdated: true });
    if (notice.crewroom === "storage") this.set({ storageFailing: !notice.ok });
    if (notice.crewroom === "recovered") {
      this.set({ recovered: [...this.state.recovered, notice.text] });
    }
  }

  private onClose(code: number) {
    if (code in ENDINGS) this.end(ENDINGS[code as keyof typeof ENDINGS]);
    else this.set({ connection: "offline", storageFailing: false });
  }

  private end(ending: Ending) {
    if (this.state.ending) return;
    this.socket.disconnect();
    if (!this.state.unsent && ending !== "restored") void this.discard();
    this.set({ ending, connection: "offline" });
  }

  /** A disk that hangs reports no error, so the server has no notice to send. */
  private watchForSilence(unconfirmed: number) {
    if (unconfirmed < this.unconfirmed) {
      clearTimeout(this.overdueTimer);
      this.overdueTimer = undefined;
      if (this.state.overdue) this.set({ overdue: false });
    }
    this.unconfirmed = unconfirmed;
    if (unconfirmed === 0) return;
    this.overdueTimer ??= setTimeout(() => this.set({ overdue: true }), PATIENCE_MS);
  }

  private onAcknowledged() {
    if (!this.state.unsent || !this.provider.confirmed) return;
    this.copy.noteConfirmed();
    this.set({ unsent: false });
  }

  private set(change: Partial<SessionState>) {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}
