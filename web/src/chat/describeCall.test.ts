import { expect, test } from "vitest";
import { describeCall } from "./describeCall";

test.each([
  [{ action: "edit", path: "user/notes/Plan" }, "Edited Plan"],
  [{ action: "search", query: "pricing" }, "Searched for “pricing”"],
  [{ action: "read", path: { not: "text" } }, "Read a document"],
  [{ action: "constructor" }, "document"],
  [null, "document"],
  ['{"action": "ed', "document"],
])("%j reads as %s", (args, words) => {
  expect(describeCall({ name: "document", arguments: args, state: "done" })).toBe(words);
});

test("a call that has not taken effect is not told in the past tense", () => {
  const call = { name: "document", arguments: { action: "write" }, state: "waiting" } as const;
  expect(describeCall(call, "organisation/Handbook")).toBe("Write Handbook");
});
