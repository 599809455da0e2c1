import { useEditor, useEditorState, type Editor } from "@tiptap/react";
import { ySyncPluginKey } from "@tiptap/y-tiptap";
import { useEffect, useReducer } from "react";
import { useMe } from "../api";
import { editorExtensions } from "./extensions";
import { mendContainers } from "./mendContainers";
import classes from "./prose.module.css";
import type { Session } from "./session/Session";
import { openLink } from "./toolbar/links";

function isUnreadable({ isDestroyed, state, storage }: Editor): boolean {
  if (isDestroyed) return false;
  const error = ySyncPluginKey.getState(state)?.binding.invalidContentError;
  return Boolean(error) || storage.collaboration.isDisabled;
}

/** The editor on a session's text. It is `unreadable` while that holds something outside the schema. */
export function useDocumentEditor(session: Session, writable: boolean) {
  const { name } = useMe();
  const [generation, restart] = useReducer((count: number) => count + 1, 0);

  const editor = useEditor(
    {
      extensions: editorExtensions(session, name),
      editable: writable,
      // Without the check, the binding deletes from the shared document whatever it cannot show.
      enableContentCheck: true,

      editorProps: {
        attributes: {
          class: classes.prose ?? "",
          role: "textbox",
          "aria-label": "Document text",
          "aria-multiline": "true",
        },
        handleClick({ editable }, _position, { target, metaKey, ctrlKey }) {
          const link = target instanceof Element && target.closest("a");
          if (!link || !editable || !(metaKey || ctrlKey)) return false;
          openLink(link.getAttribute("href"));
          return true;
        },
      },
    },
    [session, generation],
  );

  const { unreadable, emptied } = useEditorState({
    editor,
    selector: () => {
      const unreadable = isUnreadable(editor);
      return { unreadable, emptied: unreadable && session.fragment.length === 0 };
    },
  });
  // Two people can delete every block between them. That is no error to a fresh binding.
  useEffect(() => {
    if (emptied) restart();
  }, [emptied]);

  useEffect(() => {
    if (unreadable && writable) mendContainers(session.fragment, editor.schema);
  }, [unreadable, writable, session, editor]);

  const editable = writable && !unreadable;
  useEffect(() => {
    if (editor.isDestroyed) return;
    editor.setEditable(editable, false);
    if (editable && session.fragment.length === 0) editor.commands.focus();
  }, [editor, editable, session]);
  return { editor, editable, unreadable };
}
