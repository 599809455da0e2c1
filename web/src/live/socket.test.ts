import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LiveSocket } from "./socket";

/** The server's end of one connection. */
class Wire {
  readonly OPEN = 1;
  readyState = 0;
  sent: object[] = [];
  onopen?: () => void;
  onclose?: () => void;
  onmessage?: (message: { data: string }) => void;
  send = (text: string) => this.sent.push(JSON.parse(text) as object);
  close = vi.fn();

  accept() {
    this.readyState = this.OPEN;
    this.onopen?.();
    return this;
  }

  push(type: string, cursor: string) {
    this.onmessage?.({ data: JSON.stringify([{ topic: "flow:1", type, cursor, data: {} }]) });
  }
}

let wires: Wire[];
let seen: string[];
let live: LiveSocket;
const latest = () => wires.at(-1) as Wire;
const watch = () => live.watch("flow:1", () => undefined);

function dropAndWait() {
  const before = Date.now();
  latest().onclose?.();
  vi.advanceTimersToNextTimer();
  return Date.now() - before;
}

beforeEach(() => {
  vi.useFakeTimers();
  wires = [];
  seen = [];
  const open = () => {
    wires.push(new Wire());
    return latest() as unknown as WebSocket;
  };
  live = new LiveSocket(open, { onEvent: ({ type }) => seen.push(type), onConnection: vi.fn() });
});

afterEach(() => vi.useRealTimers());

test("it resumes from the last event that it applied", () => {
  watch();
  latest().accept().push("snapshot", "1");
  latest().push("run.changed", "2");
  dropAndWait();
  latest().accept().push("resumed", "9");
  dropAndWait();
  expect(latest().accept().sent).toEqual([{ op: "subscribe", topic: "flow:1", cursor: "2" }]);
});

test("watchers share one subscription, and the last to leave closes the socket", () => {
  const [first, second] = [watch(), watch()];
  latest().accept().push("snapshot", "1");
  expect(latest().sent).toHaveLength(1);
  expect(seen).toEqual(["snapshot"]);
  first();
  expect(latest().close).not.toHaveBeenCalled();
  second();
  expect(latest().close).toHaveBeenCalled();
});

test("events left over from an earlier subscription are ignored", () => {
  watch();
  latest().accept().push("run.changed", "7");
  latest().push("snapshot", "8");
  expect(seen).toEqual(["snapshot"]);
});

test("a server that accepts and then drops is tried less and less often, up to a limit", () => {
  watch();
  const waits = Array.from({ length: 10 }, () => latest().accept() && dropAndWait());
  expect(waits[0]).toBeLessThanOrEqual(250);
  expect(waits[9]).toBeGreaterThanOrEqual(2500);
  expect(Math.max(...waits)).toBeLessThanOrEqual(5000);
});

test("a denied topic is asked for afresh", () => {
  watch();
  latest().accept().push("snapshot", "1");
  latest().push("denied", "1");
  dropAndWait();
  expect(latest().accept().sent).toEqual([{ op: "subscribe", topic: "flow:1" }]);
});
