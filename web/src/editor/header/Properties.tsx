import { Button } from "@mantine/core";
import { IconChevronRight, IconPlus } from "@tabler/icons-react";
import { useEditorState, type Editor } from "@tiptap/react";
import { simpleDiffString } from "lib0/diff";
import { useLayoutEffect, useRef, useState } from "react";
import type * as Y from "yjs";
import { editHeader } from "./guard";
import classes from "./Properties.module.css";
import { addHeader, headerOf } from "./sentinel";

interface Props {
  editor: Editor;
  fragment: Y.XmlFragment;
  editable: boolean;
}

/** The document's frontmatter, folded away above its text. */
export function Properties({ editor, fragment, editable }: Props) {
  const header = useEditorState({ editor, selector: () => headerOf(editor.state.doc) });
  const [open, setOpen] = useState(false);

  if (header === null) {
    const add = () => {
      addHeader(fragment);
      setOpen(true);
    };
    return (
      <div className={classes.absent}>
        {editable && (
          <Button
            variant="subtle"
            color="gray"
            c="dimmed"
            fw={400}
            leftSection={<IconPlus size={14} />}
            onClick={add}
          >
            Add properties
          </Button>
        )}
      </div>
    );
  }

  const keys = header.match(/^[\w-]+(?=:)/gm) ?? [];
  return (
    <section aria-label="Properties" className={classes.panel}>
      <button
        type="button"
        className={classes.toggle}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <IconChevronRight size={14} />
        Properties
        <span className={classes.keys}>{keys.join(" · ")}</span>
      </button>
      {open && (
        <HeaderField
          text={header}
          readOnly={!editable}
          onChange={(text) => editHeader(editor, text)}
        />
      )}
    </section>
  );
}

interface FieldProps {
  text: string;
  readOnly: boolean;
  onChange: (text: string) => void;
}

function HeaderField({ text, readOnly, onChange }: FieldProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  // Setting the whole value would throw the caret to the end whenever someone else types.
  useLayoutEffect(() => {
    const textarea = field.current;
    if (!textarea || textarea.value === text) return;
    const { index, remove, insert } = simpleDiffString(textarea.value, text);
    textarea.setRangeText(insert, index, index + remove, "preserve");
  }, [text]);

  return (
    <textarea
      ref={field}
      className={classes.field}
      aria-label="Properties as YAML"
      placeholder="key: value"
      rows={text.split("\n").length}
      readOnly={readOnly}
      spellCheck={false}
      autoFocus={text === ""}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
