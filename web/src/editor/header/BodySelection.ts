import { Slice, type Node } from "@tiptap/pm/model";
import { Selection, type Transaction } from "@tiptap/pm/state";
import { bodyStart } from "./sentinel";

/** What "select all" means below a header. A text selection would miss a rule or a table's edge. */
export class BodySelection extends Selection {
  constructor(doc: Node) {
    super(doc.resolve(bodyStart(doc)), doc.resolve(doc.content.size));
  }

  override replace(transaction: Transaction, content = Slice.empty) {
    if (content.size > 0) return super.replace(transaction, content);
    const paragraph = transaction.doc.type.schema.node("paragraph");
    transaction.replaceWith(this.from, this.to, paragraph);
    transaction.setSelection(Selection.atEnd(transaction.doc));
  }

  override map(doc: Node): Selection {
    // Once the selected text has been replaced, the caret follows what took its place.
    return doc.eq(this.$from.doc) ? new BodySelection(doc) : Selection.atEnd(doc);
  }

  override eq(other: Selection): boolean {
    return other instanceof BodySelection;
  }

  override toJSON() {
    return { type: "all" };
  }
}
