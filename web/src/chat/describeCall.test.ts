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

test.each([
  ["remember", { kind: "notes", text: "Use metres" }, "Remembered “Use metres”"],
  ["load_skill", { name: "pricing" }, "Loaded the skill “pricing”"],
  ["load_skill", {}, "Listed the skills"],
  ["manage_context", { action: "add", kind: "agent" }, "Attached an agent"],
  ["manage_context", { action: "remove", kind: "file" }, "Detached a file"],
  ["constructor", {}, "constructor"],
])("%s with %j reads as %s", (name, args, words) => {
  expect(describeCall({ name, arguments: args, state: "done" })).toBe(words);
});
