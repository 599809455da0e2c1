/**
 * The tab's one `/live` socket. It is open while any topic is watched, remembers each topic's
 * cursor, and after a drop reconnects with backoff and asks for exactly what it missed.
 */
import type { Event } from "../api";

export type LiveEvent = Event & { topic: string; cursor?: string | null };
export type Listener = (event: LiveEvent) => void;

interface Subscription {
  listeners: Set<Listener>;
  cursor?: string;
}

interface Observer {
  /** Called once for each event, before the topic's listeners. */
  onEvent: Listener;
  onConnection: (connected: boolean) => void;
}

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;

export class LiveSocket {
  private readonly topics = new Map<string, Subscription>();
  private socket?: WebSocket;
  private failures = 0;

  constructor(
    private readonly open: () => WebSocket,
    private readonly observer: Observer,
  ) {}

  /** Watches a topic until the returned function is called. */
  watch(topic: string, listener: Listener): () => void {
    const subscription = this.topics.get(topic) ?? this.add(topic);
    subscription.listeners.add(listener);
    return () => {
      subscription.listeners.delete(listener);
      if (subscription.listeners.size > 0) return;
      this.topics.delete(topic);
      this.send({ op: "unsubscribe", topic });
      if (this.topics.size === 0) this.disconnect();
    };
  }

  /** Asks for a fresh snapshot of every topic, those that were denied included. */
  refresh() {
    for (const topic of this.topics.keys()) this.send({ op: "subscribe", topic });
  }

  private add(topic: string): Subscription {
    const subscription = { listeners: new Set<Listener>() };
    this.topics.set(topic, subscription);
    if (!this.socket) this.connect();
    this.send({ op: "subscribe", topic });
    return subscription;
  }

  private connect() {
    const socket = (this.socket = this.open());
    socket.onopen = () => {
      for (const [topic, { cursor }] of this.topics) this.send({ op: "subscribe", topic, cursor });
      this.observer.onConnection(true);
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      // Only an answer proves a good connection: one that opens and drops must keep backing off.
      this.failures = 0;
      for (const event of JSON.parse(data) as LiveEvent[]) this.receive(event);
    };
    socket.onclose = () => {
      this.observer.onConnection(false);
      const delay = Math.min(FIRST_DELAY_MS * 2 ** this.failures++, LONGEST_DELAY_MS);
      // The jitter keeps every tab from returning to a restarted server in the same instant.
      setTimeout(() => this.socket === socket && this.connect(), delay * (0.5 + Math.random() / 2));
    };
  }

  private disconnect() {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  private receive(event: LiveEvent) {
    const subscription = this.topics.get(event.topic);
    if (!subscription) return;
    const opens = event.type === "snapshot" || event.type === "denied";
    // Anything before the snapshot is the tail of an earlier subscription to the same topic.
    if (!opens && subscription.cursor === undefined) return;
    // Missed events follow `resumed`, so the position moves only as they arrive.
    if (event.type === "resumed") return;
    subscription.cursor =
      event.type === "denied" ? undefined : (event.cursor ?? subscription.cursor);
    this.observer.onEvent(event);
    for (const listener of subscription.listeners) listener(event);
  }

  private send(request: { op: "subscribe" | "unsubscribe"; topic: string; cursor?: string }) {
    const { socket } = this;
    if (socket && socket.readyState === socket.OPEN) socket.send(JSON.stringify(request));
  }
}
