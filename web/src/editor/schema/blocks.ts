import { Node, mergeAttributes, textblockTypeInputRule } from "@tiptap/core";
import { CodeBlock, backtickInputRegex, tildeInputRegex } from "@tiptap/extension-code-block";
import { Paragraph } from "@tiptap/extension-paragraph";

import { textAttribute } from "./attributes";

/** The language of the one code block that holds a document's frontmatter. */
export const SENTINEL_LANGUAGE = "frontmatter";

/**
 * The `language` of an ordinary fenced block. An info string never ends in a space, so adding one
 * keeps a block that merely says `frontmatter` from becoming configuration.
 */
export function fencedLanguage(info: string | null | undefined): string | null {
  return info === SENTINEL_LANGUAGE ? `${info} ` : (info ?? null);
}

// A wrapped line is a "\n" in the text. Without "pre", ProseMirror would turn each into a hard
// break at the first keystroke in the paragraph. Pasted HTML still collapses its white space.
export const paragraph = Paragraph.extend({
  whitespace: "pre",
  parseHTML: () => [{ tag: "p", preserveWhitespace: false }],
});

export const codeBlock = CodeBlock.extend({
  addAttributes: () => ({
    language: {
      default: null,
      rendered: false,
      parseHTML: (element) =>
        fencedLanguage(/\blanguage-(\S+)/.exec(element.firstElementChild?.className ?? "")?.[1]),
    },
  }),
  addInputRules() {
    return [backtickInputRegex, tildeInputRegex].map((find) =>
      textblockTypeInputRule({
        find,
        type: this.type,
        getAttributes: (match) => ({ language: fencedLanguage(match[1]) }),
      }),
    );
  },
});

/** A block that is shown and edited as its Markdown source, and never rendered. */
function sourceBlock(name: string) {
  return Node.create({
    name,
    group: "block",
    content: "text*",
    marks: "",
    code: true,
    defining: true,
    parseHTML: () => [
      { tag: `pre[data-type="${name}"]`, preserveWhitespace: "full", priority: 60 },
    ],
    renderHTML: () => ["pre", { "data-type": name }, 0],
  });
}

/** Raw HTML, and prompt tags such as `<example>`. */
export const htmlBlock = sourceBlock("htmlBlock");

/** One or more lines such as `[label]: https://example.com`. */
export const linkDefinition = sourceBlock("linkDefinition");

export const footnoteDefinition = Node.create({
  name: "footnoteDefinition",
  group: "block",
  content: "block+",
  defining: true,
  addAttributes: () => ({ label: textAttribute("label") }),
  parseHTML: () => [{ tag: 'aside[data-type="footnoteDefinition"]' }],
  renderHTML({ HTMLAttributes }) {
    return ["aside", mergeAttributes(HTMLAttributes, { "data-type": this.name }), 0];
  },
});
