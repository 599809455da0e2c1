/** Finds a playbook's parts in the editor's document. Only the server says what they mean. */
import type { Node } from "@tiptap/pm/model";
import { AGENT_SCHEME } from "../../editor/schema/inline";

interface Span {
  from: number;
  to: number;
}

interface Reference extends Span {
  documentId: string;
  label: string;
}

/** A `When:` or `Stage:` heading. Its section runs from `from` to `end`. */
interface Heading extends Span {
  kind: "when" | "stage";
  end: number;
}

export function headingsOf(doc: Node): Heading[] {
  const found: Omit<Heading, "end">[] = [];
  doc.forEach((node, from) => {
    const kind =
      node.type.name === "heading" && /^\s*(when|stage)\s*:/i.exec(node.textContent)?.[1];
    if (kind)
      found.push({ kind: kind.toLowerCase() as Heading["kind"], from, to: from + node.nodeSize });
  });
  return found.map((it, index) => ({ ...it, end: found[index + 1]?.from ?? doc.content.size }));
}

export function referencesOf(doc: Node): Reference[] {
  const found: Reference[] = [];
  doc.descendants(({ text, marks, nodeSize }, from) => {
    const href = marks.find(({ type }) => type.name === "link")?.attrs.href as string | undefined;
    if (!text || !href?.startsWith(AGENT_SCHEME)) return;
    const documentId = href.slice(AGENT_SCHEME.length);
    const last = found.at(-1);
    // A label with emphasis inside is several text nodes.
    if (last?.to === from && last.documentId === documentId) {
      last.to += nodeSize;
      last.label += text;
    } else found.push({ from, to: from + nodeSize, documentId, label: text });
  });
  return found;
}
