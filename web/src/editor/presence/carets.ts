import { CollaborationCaret } from "@tiptap/extension-collaboration-caret";
import { Plugin } from "@tiptap/pm/state";
import { yCursorPluginKey } from "@tiptap/y-tiptap";
import type { Awareness } from "y-protocols/awareness";
import { AGENT_COLOUR, colourOf } from "./colours";

type User = Record<string, unknown>;

// The name is the server's word, so the colour is taken from it and not from what a client sent.
const colour = ({ name, agent }: User) => (agent ? AGENT_COLOUR : colourOf(String(name)));

/**
 * The member's own cursor moves at each key, which asks for the others' to be drawn again, and any
 * transaction has the whole document compared with the shared one. Alone, there is none to draw.
 */
const quietWhenAlone = (awareness: Awareness) =>
  new Plugin({
    filterTransaction: (transaction, state) =>
      !transaction.getMeta(yCursorPluginKey) ||
      awareness.getStates().size > 1 ||
      yCursorPluginKey.getState(state)?.find().length !== 0,
  });

/** Other people's and agents' cursors. The name is drawn by CSS, so it is never part of the text. */
export function carets(awareness: Awareness, name: string) {
  return CollaborationCaret.extend({
    addProseMirrorPlugins() {
      return [...(this.parent?.() ?? []), quietWhenAlone(awareness)];
    },
  }).configure({
    provider: { awareness },
    user: { name, color: colourOf(name) },
    render(user: User) {
      const caret = document.createElement("span");
      caret.dataset.caret = String(user.name);
      caret.style.setProperty("--colour", colour(user));
      return caret;
    },
    selectionRender: (user: User) => ({ style: `background-color: ${colour(user)}33` }),
  });
}
