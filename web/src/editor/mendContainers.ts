import type { Schema } from "@tiptap/pm/model";
import * as Y from "yjs";

/**
 * Two people who each delete one of a list's last two items leave a list with nothing in it, which
 * no schema accepts. This gives such a container a paragraph, or removes it. It touches no text,
 * and nothing that the schema does not know.
 */
export function mendContainers(parent: Y.XmlFragment, schema: Schema) {
  for (const [index, child] of [...parent.toArray().entries()].reverse()) {
    if (!(child instanceof Y.XmlElement)) continue;
    const content = schema.nodes[child.nodeName]?.contentMatch;
    if (!content) continue;
    mendContainers(child, schema);
    if (child.length > 0 || content.validEnd) continue;
    if (content.defaultType?.name === "paragraph") child.push([new Y.XmlElement("paragraph")]);
    else parent.delete(index);
  }
}
