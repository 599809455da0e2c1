import { expect, test } from "vitest";
import { fromField, toField } from "./lineEndings";

test.each(["", "a", "a\n", "\uFEFFa\r\n\r\nb", "a\r\n\nb\r\r\na\n"])(
  "%j comes back from the field as it went in",
  (source) => expect(fromField(toField(source), source)).toBe(source),
);

test("an edit keeps the endings of the other lines", () => {
  const source = "\uFEFFone\r\ntwo\nthree\r\n";
  expect(fromField("zero\none!\ntwo\nthree\n", source)).toBe(
    "\uFEFFzero\r\none!\r\ntwo\nthree\r\n",
  );
});
