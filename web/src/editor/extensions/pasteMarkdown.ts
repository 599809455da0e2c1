import { notifications } from "@mantine/notifications";
import { Extension, type Editor } from "@tiptap/core";
import { Plugin } from "@tiptap/pm/state";
import { headerOf, isBodyEmpty } from "../header/sentinel";
import type { Session } from "../session/Session";
import { readMarkdown, writeMarkdown } from "../source/markdown";

const OPENS_WITH_HEADER = /^\uFEFF?---[ \t]*\r?\n/;

async function replaceDocument(editor: Editor, session: Session, text: string) {
  await session.settled();
  const { version } = await readMarkdown(session.documentId);
  if (!isBodyEmpty(editor.state.doc)) throw new Error("The document is no longer empty.");
  await writeMarkdown(session.documentId, text, version);
}

/** A whole file pasted into an empty document goes to the server, which alone parses Markdown. */
export const pasteMarkdown = (session: Session) =>
  Extension.create({
    name: "pasteMarkdown",
    // Ahead of the code block, which claims whatever is copied from a code editor.
    priority: 200,

    addProseMirrorPlugins() {
      const { editor } = this;
      const plugin = new Plugin({
        props: {
          handlePaste({ state: { doc, selection } }, { clipboardData }) {
            if (!isBodyEmpty(doc) || selection.$from.parent.type.spec.code) return false;
            const text = clipboardData?.getData("text/plain") ?? "";
            const isPlainFile =
              text.trim().includes("\n") &&
              !clipboardData?.getData("text/html") &&
              headerOf(doc) === null &&
              session.state.connection === "online";
            if (!isPlainFile && !OPENS_WITH_HEADER.test(text)) return false;
            replaceDocument(editor, session, text).catch(({ message }: Error) =>
              notifications.show({ color: "red", title: "The file was not pasted", message }),
            );
            return true;
          },
        },
      });
      return [plugin];
    },
  });
