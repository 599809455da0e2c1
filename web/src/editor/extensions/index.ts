import type { Extensions } from "@tiptap/core";
import { Collaboration } from "@tiptap/extension-collaboration";
import { ListKeymap } from "@tiptap/extension-list";
import { Dropcursor, Gapcursor, Placeholder } from "@tiptap/extensions";
import { SentinelGuard } from "../header/guard";
import { isBodyEmpty } from "../header/sentinel";
import { carets } from "../presence/carets";
import { schemaExtensions } from "../schema";
import { link } from "../schema/inline";
import type { Session } from "../session/Session";
import { SlashCommands } from "../toolbar/SlashMenu";
import { images } from "./images";
import { pasteMarkdown } from "./pasteMarkdown";
import { RemoteChanges } from "./remoteChanges";

// A file name such as "notes.md" is also a valid host name, and must not turn into a link.
const spelledOutLink = link.configure({
  shouldAutoLink: (text) => /^(https?:\/\/|www\.)/i.test(text),
});

export function editorExtensions(session: Session, memberName: string): Extensions {
  return [
    ...schemaExtensions.map((extension) => (extension === link ? spelledOutLink : extension)),
    ListKeymap,
    Gapcursor,
    Dropcursor.configure({ color: "var(--cr-accent)", width: 2 }),
    Placeholder.configure({
      placeholder: ({ editor }) =>
        isBodyEmpty(editor.state.doc) ? "Write, paste Markdown, or type / for blocks" : "",
    }),
    Collaboration.configure({ fragment: session.fragment }),
    carets(session.awareness, memberName),
    RemoteChanges,
    SentinelGuard,
    SlashCommands,
    images(session.documentId),
    pasteMarkdown(session),
  ];
}
