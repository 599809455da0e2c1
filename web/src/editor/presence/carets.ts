import { CollaborationCaret } from "@tiptap/extension-collaboration-caret";
import type { Awareness } from "y-protocols/awareness";
import { AGENT_COLOUR, colourOf } from "./colours";

type User = Record<string, unknown>;

// The name is the server's word, so the colour is taken from it and not from what a client sent.
const colour = ({ name, agent }: User) => (agent ? AGENT_COLOUR : colourOf(String(name)));

/** Other people's and agents' cursors. The name is drawn by CSS, so it is never part of the text. */
export function carets(awareness: Awareness, name: string) {
  return CollaborationCaret.configure({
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
