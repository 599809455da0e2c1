/**
 * One tab's hold on one document: the Y.Doc, its copy in IndexedDB and its socket.
 *
 * The copy loads first, so that the handshake carries any edits from an earlier visit. A dropped
 * socket reconnects for ever. A refusal ends the session, and the copy goes with it, unless it
 * holds unsent edits: those stay until the member has been offered them and lets them go.
 */
import { HocuspocusProviderWebsocket } from "@hocuspocus/provider";

import { Awareness } from "y-protocols/awareness";
import * as Y from "yjs";
import { socketUrl } from "../../api";
import { copyName, hasUnsentEdits } from "../offline";
import { SCHEMA_VERSION } from "../schema";
import { OfflineCopy } from "./OfflineCopy";
import { Provider } from "./Provider";

const ENDINGS = {
  4400: "malformed",
  4401: "signedOut",
  4403: "accessLost",
  4404: "gone",
  4413: "tooLarge",
} as const;

export type Ending = (typeof ENDINGS)[keyof typeof ENDINGS];

export interface SessionState {
  /** There is a text to show, from the server or from this browser's copy. */
  loaded: boolean;
  connection: "connecting" | "online" | "offline";
  /** Edits made in this browser that the server has not confirmed. */
  unsent: boolean;
  readOnly: boolean;
  outdated: boolean;
  storageFailing: boolean;
  /** What the member typed into parts that someone else had deleted. */
  recovered: string[];
  ending?: Ending;
}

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

  constructor(
    memberId: string,
    readonly documentId: string,
  ) {
    const name = copyName(memberId, documentId);
    this.state = {
      loaded: false,
      connection: "connecting",
      unsent: hasUnsentEdits(name),
      readOnly: false,
      outdated: false,
      storageFailing: false,
      recovered: [],
    };
    this.socket = new HocuspocusProviderWebsocket({
      url: socketUrl(`/hocuspocus?schema=${SCHEMA_VERSION}`),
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
      onUnsyncedChanges: () => this.onAcknowledged(),
      onStateless: ({ payload }) => this.onNotice(payload),
      onClose: ({ event }) => this.onClose(event.code),
    });
    this.provider.attach();
    this.copy = new OfflineCopy(name, this.doc);
    this.doc.on("update", (update, origin) => {
      if (origin === this.provider || this.copy.isOriginOf(origin)) return;
      this.copy.noteEdit(update);
      if (!this.state.unsent) this.set({ unsent: true });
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
    if (!this.state.unsent) void this.discard();
    this.set({ ending, connection: "offline" });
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
