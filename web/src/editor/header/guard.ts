/**
 * Keeps the sentinel out of the member's way, by three rules that hold for every command and
 * gesture: it is not drawn, no selection covers it, and a local change that would alter, move or
 * add one is dropped. Only `editHeader` gets through, and it stays off the undo stack.
 */
import { Extension, type Editor } from "@tiptap/core";
import { isChangeOrigin } from "@tiptap/extension-collaboration";
import { Fragment, Slice, type Node } from "@tiptap/pm/model";
import { AllSelection, Plugin, Selection, TextSelection, type EditorState } from "@tiptap/pm/state";
import type { NodeView } from "@tiptap/pm/view";
import { simpleDiffString } from "lib0/diff";
import { BodySelection } from "./BodySelection";
import { bodyStart, headerOf, isSentinel } from "./sentinel";

const HEADER_EDIT = "headerEdit";

export function editHeader({ state, view }: Editor, text: string) {
  const header = headerOf(state.doc);
  if (header === null) return;
  const { index, remove, insert } = simpleDiffString(header, text);
  const from = index + 1;
  const content = insert ? state.schema.text(insert) : Fragment.empty;
  const edit = state.tr.replaceWith(from, from + remove, content);
  view.dispatch(edit.setMeta(HEADER_EDIT, true).setMeta("addToHistory", false));
}

function keepsSentinels(before: Node, after: Node): boolean {
  const old = before.children.filter(isSentinel);
  const now = after.children.filter(isSentinel);
  return (
    bodyStart(after) >= bodyStart(before) &&
    old.length === now.length &&
    old.every((sentinel, index) => now[index]?.eq(sentinel))
  );
}

function selectionInBody({ doc, selection }: EditorState): Selection {
  const first = Selection.findFrom(doc.resolve(bodyStart(doc)), 1);
  if (!first || selection instanceof AllSelection) return new BodySelection(doc);
  if (selection.to <= first.from) return first;
  const clamp = (position: number) => doc.resolve(Math.max(position, first.from));
  return TextSelection.between(clamp(selection.anchor), clamp(selection.head));
}

function codeBlockView(node: Node): NodeView {
  if (isSentinel(node)) {
    return { dom: Object.assign(document.createElement("div"), { hidden: true }) };
  }
  const dom = document.createElement("pre");
  dom.spellcheck = false;
  if (node.attrs.language) dom.dataset.language = node.attrs.language as string;
  return { dom, contentDOM: dom.appendChild(document.createElement("code")) };
}

export const SentinelGuard = Extension.create({
  name: "sentinelGuard",
  addProseMirrorPlugins: () => [
    new Plugin({
      filterTransaction: (transaction, { doc }) =>
        !transaction.docChanged ||
        isChangeOrigin(transaction) ||
        transaction.getMeta(HEADER_EDIT) === true ||
        keepsSentinels(doc, transaction.doc),

      appendTransaction(transactions, _before, state) {
        const { doc, schema, selection, tr } = state;
        const start = bodyStart(doc);
        const edited = transactions.some((step) => step.docChanged && !isChangeOrigin(step));
        if (edited && start === doc.content.size) {
          tr.insert(start, schema.node("paragraph"));
          return tr.setSelection(Selection.atEnd(tr.doc));
        }
        return selection.from < start ? tr.setSelection(selectionInBody(state)) : null;
      },

      props: {
        nodeViews: { codeBlock: codeBlockView },
        transformCopied: ({ content, openStart, openEnd }) =>
          new Slice(
            Fragment.from(content.content.filter((node) => !isSentinel(node))),
            openStart,
            openEnd,
          ),
      },
    }),
  ],
});
