/** The stock Yjs providers as tabs of a test, and a bare socket for what they would never send. */
import { once } from "node:events";
import { HocuspocusProvider, HocuspocusProviderWebsocket } from "@hocuspocus/provider";
import * as decoding from "lib0/decoding";
import * as encoding from "lib0/encoding";
import { onTestFinished, vi } from "vitest";
import WebSocket from "ws";
import * as sync from "y-protocols/sync";
import { messageSync, WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import type { TestServer } from "../../test-support/server";

/** Where a client goes, and as whom. */
export interface Seat {
  server: TestServer;
  token: string;
  room: string;
}

const RETRY_MS = 50;

// Each y-websocket provider listens for the end of the process.
process.setMaxListeners(0);

/** In Node an error with no listener is thrown, where a browser only closes the socket. */
class QuietSocket extends WebSocket {
  constructor(url: string) {
    super(url);
    this.on("error", () => undefined);
  }
}

/** Resolves once `check` stops throwing. */
export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 5 });
}

export function until(condition: () => boolean): Promise<void> {
  return eventually(() => {
    if (!condition()) throw new Error(`Still waiting for ${condition.toString()}`);
  });
}

export async function syncTab({ server, token, room }: Seat, doc = new Y.Doc()) {
  const provider = new WebsocketProvider(`${server.socketUrl}/sync`, room, doc, {
    params: { token },
    WebSocketPolyfill: QuietSocket as unknown as typeof globalThis.WebSocket,
    // Otherwise tabs in one process would sync with each other, past the server.
    disableBc: true,
    maxBackoffTime: RETRY_MS,
  });
  onTestFinished(() => {
    provider.destroy();
    provider.awareness.destroy();
  });
  await until(() => provider.synced);
  return provider;
}

export function hocuspocusSocket(server: TestServer) {
  const socket = new HocuspocusProviderWebsocket({
    url: `${server.socketUrl}/hocuspocus`,
    WebSocketPolyfill: QuietSocket,
    delay: RETRY_MS,
    minDelay: RETRY_MS,
    maxDelay: RETRY_MS,
  });
  onTestFinished(() => socket.destroy());
  return socket;
}

/** A provider that has been started but not waited for. */
export function hocuspocusProvider(
  { server, token, room }: Seat,
  document = new Y.Doc(),
  websocketProvider = hocuspocusSocket(server),
) {
  const provider = new HocuspocusProvider({ name: room, token, document, websocketProvider });
  provider.attach();
  onTestFinished(() => provider.destroy());
  return provider;
}

export async function hocuspocusTab(...args: Parameters<typeof hocuspocusProvider>) {
  const provider = hocuspocusProvider(...args);
  await saved(provider);
  return provider;
}

/** Waits until the server has acknowledged everything that this tab has sent. */
export function saved(provider: HocuspocusProvider) {
  return until(() => provider.synced && !provider.hasUnsyncedChanges);
}

export function leave(provider: HocuspocusProvider) {
  provider.destroy();
  provider.configuration.websocketProvider.destroy();
}

/**
 * Waits until all that the server has applied is on disk. y-websocket has no acknowledgement, so
 * this makes a later edit, in a root of its own, through a provider that has.
 */
export async function onDisk(seat: Seat) {
  const tab = await hocuspocusTab(seat);
  tab.document.getArray("checkpoints").push([true]);
  await saved(tab);
  leave(tab);
}

/** The document as a newcomer gets it. */
export async function served(seat: Seat): Promise<Y.Doc> {
  const tab = await syncTab(seat);
  tab.destroy();
  return tab.doc;
}

export function syncUrl({ server, token, room }: Seat): string {
  return `${server.socketUrl}/sync/${room}?token=${token}`;
}

/** A y-websocket connection that sends only what it is told to, and answers nothing. */
export async function bareSocket(seat: Seat) {
  const socket = new QuietSocket(syncUrl(seat));
  onTestFinished(() => socket.terminate());
  const counts = { syncRequests: 0, updates: 0 };
  socket.on("message", (frame: Buffer) => {
    const decoder = decoding.createDecoder(frame);
    if (decoding.readVarUint(decoder) !== messageSync) return;
    const kind = decoding.readVarUint(decoder);
    if (kind === sync.messageYjsSyncStep1) counts.syncRequests++;
    if (kind === sync.messageYjsUpdate) counts.updates++;
  });
  const closed = new Promise<number>((resolve) => socket.on("close", resolve));
  const send = (write: (encoder: encoding.Encoder) => void) =>
    socket.send(
      encoding.encode((encoder) => {
        encoding.writeVarUint(encoder, messageSync);
        write(encoder);
      }),
    );

  await once(socket, "open");
  send((encoder) => sync.writeSyncStep1(encoder, new Y.Doc()));
  await until(() => counts.syncRequests > 0);
  const sendUpdate = (update: Uint8Array) => send((encoder) => sync.writeUpdate(encoder, update));
  return { socket, counts, closed, sendUpdate };
}
