import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { markdownElements, type Parts } from "./markdownElements";

const parts: Parts = {
  Anchor: (props) => createElement("a", props),
  Image: ({ src, alt }) => `[${alt} at ${src}]`,
};

const html = (markdown: string) =>
  renderToStaticMarkup(markdownElements(markdown, parts)).replaceAll("\n", "");

test("raw HTML is text, in a line and as a block", () => {
  expect(html("A <b>b</b>\n\n<script>go()</script>")).toBe(
    "<p>A &lt;b&gt;b&lt;/b&gt;</p>&lt;script&gt;go()&lt;/script&gt;",
  );
});

test.each(["https://example.com/a", "mailto:ada@example.com", "/agents?at=1:2", "#part"])(
  "%s is a link or an image",
  (address) => {
    expect(html(`[A](${address}) ![B](${address})`)).toBe(
      `<p><a href="${address}">A</a> [B at ${address}]</p>`,
    );
  },
);

test.each(["javascript:go()", "JavaScript:go()", "&#106;avascript:go()", "data:text/html,a", ""])(
  "a link or an image at %j leaves only its words",
  (address) => {
    expect(html(`[A](${address}) ![B](${address}) [C]\n\n[C]: <${address}>`)).toBe("<p>A B C</p>");
  },
);

test("lists keep their numbers and ticks, and tables their alignment", () => {
  expect(html("3. ~~Old~~")).toBe('<ol start="3"><li><del>Old</del></li></ol>');
  expect(html("- [x] Done")).toMatch(/<input type="checkbox" disabled="" checked=""\/> Done/);
  expect(html("| A |\n|--:|\n| 1 |")).toContain('<tr><td style="text-align:right">1</td></tr>');
});
