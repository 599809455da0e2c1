/** The frontmatter lives in the shared document as a leading code block: the sentinel. */
import type { Node } from "@tiptap/pm/model";
import * as Y from "yjs";
import { SENTINEL_LANGUAGE } from "../schema";

export const isSentinel = (node: Node | null): boolean =>
  node?.type.name === "codeBlock" && node.attrs.language === SENTINEL_LANGUAGE;

export const isSentinelElement = (node: unknown): boolean =>
  node instanceof Y.XmlElement &&
  node.nodeName === "codeBlock" &&
  node.getAttribute("language") === SENTINEL_LANGUAGE;

/** The header's text, or null if there is none. */
export const headerOf = ({ firstChild }: Node): string | null =>
  firstChild && isSentinel(firstChild) ? firstChild.textContent : null;

/** Two tabs can each add a sentinel, and both are there until the server has repaired that. */
export function bodyStart(doc: Node): number {
  let position = 0;
  for (const child of doc.children) {
    if (!isSentinel(child)) break;
    position += child.nodeSize;
  }
  return position;
}

export const isBodyEmpty = (doc: Node): boolean =>
  doc.children.every((child) => isSentinel(child) || (child.isTextblock && !child.content.size));

/**
 * Goes past the editor, which could otherwise turn an existing code block into the sentinel, and
 * would put the step on the undo stack.
 */
export function addHeader(fragment: Y.XmlFragment) {
  const sentinel = new Y.XmlElement("codeBlock");
  sentinel.setAttribute("language", SENTINEL_LANGUAGE);
  sentinel.insert(0, [new Y.XmlText()]);
  fragment.insert(0, fragment.length ? [sentinel] : [sentinel, new Y.XmlElement("paragraph")]);
}
