import * as Y from "yjs";
import { isSentinelElement } from "../header/sentinel";

/** Every word of a document, without the server and without the editor's schema. */
export function plainText(node: Y.XmlFragment | Y.XmlText | Y.XmlHook): string {
  if (node instanceof Y.XmlText) {
    return (node.toDelta() as { insert: string }[]).map(({ insert }) => insert).join("");
  }
  if (!(node instanceof Y.XmlFragment)) return "";
  if (node instanceof Y.XmlElement && node.nodeName === "hardBreak") return "\n";
  const children = node.toArray();
  const isInline = children.some((child) => child instanceof Y.XmlText);
  const text = children.map(plainText).join(isInline ? "" : "\n\n");
  return isSentinelElement(node) ? `---\n${text}\n---` : text;
}
