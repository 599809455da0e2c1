import { notifications } from "@mantine/notifications";
import { Extension, type Editor } from "@tiptap/core";
import { Plugin } from "@tiptap/pm/state";
import { bodyStart, headerOf, isBodyEmpty } from "../header/sentinel";
import type { Session } from "../session/Session";
import { readMarkdown, writeMarkdown } from "../source/markdown";

const OPENS_WITH_HEADER = /^\uFEFF?---[ \t]*\r?\n/;

async function replaceDocument(editor: Editor, session: Session, text: string) {
  const pastedOver = editor.state.doc;
  await session.settled();
  const { version } = await readMarkdown(session.documentId);
  if (!editor.state.doc.eq(pastedOver)) throw new Error("The document changed meanwhile.");
  await writeMarkdown(session.documentId, text, version);
}

/** A file pasted in place of the whole text goes to the server, which alone parses Markdown. */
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
            const coversAll = selection.from <= bodyStart(doc) && selection.to === doc.content.size;
            if (!(coversAll || isBodyEmpty(doc)) || selection.$from.parent.type.spec.code)
              return false;
            const text = clipboardData?.getData("text/plain") ?? "";
            const isPlainFile =
              isBodyEmpty(doc) &&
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
