import type { Node } from "@tiptap/core";
import { BulletList, ListItem, OrderedList, TaskItem, TaskList } from "@tiptap/extension-list";

import { flagAttribute } from "./attributes";

function withFlag<Options>(node: Node<Options>, name: string): Node<Options> {
  return node.extend({
    addAttributes() {
      return { ...this.parent?.(), [name]: { ...flagAttribute(name), keepOnSplit: false } };
    },
  });
}

// A Markdown item may start with any block, and one list may mix items with and without a box.
// So a `listItem` may be `checked`, and a `taskItem` may be `plain`, which means it has no box.
export const lists = [
  withFlag(BulletList, "loose"),
  withFlag(OrderedList, "loose"),
  withFlag(TaskList, "loose"),
  withFlag(ListItem, "checked").extend({ content: "block+" }),
  withFlag(TaskItem, "plain").extend({ content: "block+" }).configure({ nested: true }),
];
