import { expect, test } from "vitest";
import { matching, mentionAt } from "./mention";

test.each([
  ["@", ""],
  ["See @Meeting pr", "Meeting pr"],
  ["@Plan and\n@Bud", "Bud"],
  ["ada@example.test", undefined],
  ["Meet @ noon", undefined],
  ["@Plan\nNext line", undefined],
])("%j asks for %j", (text, query) => {
  expect(mentionAt(text, text.length)?.query).toBe(query);
});

test("only the text before the caret counts", () => {
  expect(mentionAt("See @Pl and more", 7)).toEqual({ start: 4, end: 7, query: "Pl" });
});

test("names that start with the words come first, in any letter case", () => {
  const items = ["Floor plan", "Budget", "Plan"].map((label) => ({ label }));
  expect(matching(items, "pLa").map(({ label }) => label)).toEqual(["Plan", "Floor plan"]);
});
