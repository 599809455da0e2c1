import { InputRule, Mark, markPasteRule } from "@tiptap/core";
import { Code } from "@tiptap/extension-code";
import { Image } from "@tiptap/extension-image";
import { Link } from "@tiptap/extension-link";

import { textAttribute } from "./attributes";

// Markdown allows code inside links and emphasis, which the stock mark excludes.
export const code = Code.extend({ excludes: "code" });

/** A link with this scheme and a document's id is a playbook's reference to an agent. */
export const AGENT_SCHEME = "agent:";

// A reference link has a `label` and no `href`: its target is written once, in its definition.
// Giving it an `href` makes it an inline link.
export const link = Link.extend({
  addAttributes: () => ({
    href: { default: null, parseHTML: (element) => element.getAttribute("href") },
    title: { default: null, parseHTML: (element) => element.getAttribute("title") },
    label: textAttribute("label"),
  }),
  parseHTML() {
    return [...(this.parent?.() ?? []), { tag: "a[data-label]" }];
  },
}).configure({
  openOnClick: false,
  isAllowedUri: (href: string | null, { defaultValidate }) =>
    !href || href.startsWith(AGENT_SCHEME) || defaultValidate(href),
});

// Yjs keeps marks on text only, so an image that is a link holds the target itself.
export const image = Image.extend({
  addAttributes() {
    return { ...this.parent?.(), href: textAttribute("href") };
  },
}).configure({ inline: true });

const TAG = /(<\/?[a-z][a-z\d-]*(?: [^<>\n]*)?\/?>)/i;

/** Text that is Markdown source, shown as it is: inline HTML, and what no other mark can say. */
export const raw = Mark.create({
  name: "raw",
  code: true,
  inclusive: false,
  parseHTML: () => [{ tag: 'span[data-type="raw"]' }],
  renderHTML: () => ["span", { "data-type": "raw" }, 0],

  // Someone who types <example> means a tag. As plain text, it would be saved with a backslash.
  addInputRules() {
    const handler: InputRule["handler"] = ({ state: { tr }, range, match: [tag] }) => {
      tr.insertText(tag, range.from, range.to);
      tr.addMark(range.from, range.from + tag.length, this.type.create());
    };
    return [new InputRule({ find: new RegExp(`${TAG.source}$`, "i"), handler })];
  },
  addPasteRules() {
    return [markPasteRule({ find: new RegExp(TAG, "gi"), type: this.type })];
  },
});

/** Invisible. Tells `**[a](b)**` from `[**a**](b)`, since marks have no order of their own. */
export const nesting = Mark.create({
  name: "nesting",
  inclusive: false,
  addAttributes: () => ({ order: textAttribute("order") }),
  parseHTML: () => [{ tag: "span[data-order]" }],
  renderHTML: ({ HTMLAttributes }) => ["span", HTMLAttributes, 0],
});
