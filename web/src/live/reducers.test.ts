import { expect, test } from "vitest";
import type { Message, Run } from "../api";
import { withEarlierMessages, withMoreRuns, type FlowState, type ThreadState } from "./reducers";

const run = (runId: string, state: string, second: number) =>
  ({ runId, state, updatedAt: new Date(second * 1000).toISOString() }) as Run;

const flow: FlowState = {
  runs: [run("a", "active", 9)],
  gates: [],
  nextCursors: { open: "first", working: null, done: null },
};

test("a page that was read before an event does not undo it", () => {
  const items = [run("a", "idle", 2), run("b", "idle", 1)];
  const { runs, nextCursors } = withMoreRuns(flow, "open", "first", { items, nextCursor: null });
  expect(runs.map(({ state }) => state)).toEqual(["active", "idle"]);
  expect(nextCursors.open).toBeNull();
});

test("a page that a snapshot has overtaken is dropped", () => {
  const page = { items: [run("z", "idle", 1)], nextCursor: "third" };
  expect(withMoreRuns(flow, "open", "second", page)).toBe(flow);

  const thread = { messages: [{ id: "m200" }], hasEarlier: true } as ThreadState;
  const earlier = { items: [{ id: "m99" } as Message], hasEarlier: false };
  expect(withEarlierMessages(thread, "m100", earlier)).toBe(thread);
});
