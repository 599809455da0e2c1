/**
 * Makes other people's changes pass through this tab without a trace: no plugin may answer one with
 * an edit of its own, and the member's cursor stays on its words.
 */
import { Extension } from "@tiptap/core";
import { isChangeOrigin } from "@tiptap/extension-collaboration";
import { Plugin, TextSelection, type EditorState, type Transaction } from "@tiptap/pm/state";
import { relativePositionToAbsolutePosition, ySyncPluginKey } from "@tiptap/y-tiptap";

/**
 * When the text around the cursor changes in a heading or a code block, y-tiptap takes the block
 * for moved and keeps the old offset. Within the block that it chose, the CRDT's position is right.
 */
function keepCursor(transaction: Transaction, state: EditorState) {
  const sync = ySyncPluginKey.getState(state);
  const before = sync?.binding.beforeTransactionSelection;
  const { doc, selection } = transaction;
  if (!sync || before?.type !== "text" || !before.anchor || !before.head) return;
  if (transaction.getMeta(ySyncPluginKey).isUndoRedoOperation) return;
  const [$anchor, $head] = [before.anchor, before.head].map((relative) => {
    const at = relativePositionToAbsolutePosition(
      sync.doc,
      sync.type,
      relative,
      sync.binding.mapping,
    );
    return at === null || at > doc.content.size ? null : doc.resolve(at);
  });
  if ($anchor?.sameParent(selection.$anchor) && $head?.sameParent(selection.$head)) {
    transaction.setSelection(TextSelection.between($anchor, $head));
  }
}

export const RemoteChanges = Extension.create<object, { applying: boolean }>({
  name: "remoteChanges",
  addStorage: () => ({ applying: false }),

  dispatchTransaction({ transaction, next }) {
    if (!isChangeOrigin(transaction)) return next(transaction);
    keepCursor(transaction, this.editor.state);
    this.storage.applying = true;
    try {
      next(transaction);
    } finally {
      this.storage.applying = false;
    }
  },

  addProseMirrorPlugins() {
    const { editor, storage } = this;
    // Autolink and table repair would otherwise edit a document that was merely opened.
    const filterTransaction = (transaction: Transaction) =>
      !transaction.docChanged ||
      isChangeOrigin(transaction) ||
      (editor.isEditable && !storage.applying);
    return [new Plugin({ filterTransaction })];
  },
});
