import { Button, Group, Popover, TextInput } from "@mantine/core";
import { IconLink } from "@tabler/icons-react";
import { useEditorState, type Editor } from "@tiptap/react";
import { useState, type SyntheticEvent } from "react";
import { isSafeLink, openLink, withScheme } from "./links";
import { ToolButton } from "./ToolButton";

export function LinkButton({ editor }: { editor: Editor }) {
  const inLink = useEditorState({ editor, selector: () => editor.isActive("link") });
  const [opened, setOpened] = useState(false);
  const close = () => {
    setOpened(false);
    editor.commands.focus();
  };
  return (
    <Popover opened={opened} onDismiss={close} position="bottom-start" width={320} trapFocus>
      <Popover.Target>
        <ToolButton
          label="Link"
          icon={IconLink}
          active={inLink}
          onClick={() => setOpened(!opened)}
        />
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <LinkForm editor={editor} inLink={inLink} onDone={close} />
      </Popover.Dropdown>
    </Popover>
  );
}

interface FormProps {
  editor: Editor;
  inLink: boolean;
  onDone: () => void;
}

function LinkForm({ editor, inLink, onDone }: FormProps) {
  const [typed, setTyped] = useState<string>(editor.getAttributes("link").href ?? "");
  const href = withScheme(typed.trim());
  const safe = href !== "" && isSafeLink(href);

  const apply = (event: SyntheticEvent) => {
    event.preventDefault();
    const chain = editor.chain().extendMarkRange("link");
    if (inLink || !editor.state.selection.empty) chain.setLink({ href });
    else
      chain.insertContent({
        type: "text",
        text: typed,
        marks: [{ type: "link", attrs: { href } }],
      });
    chain.run();
    onDone();
  };
  const remove = () => {
    editor.commands.unsetLink();
    onDone();
  };

  return (
    <form onSubmit={apply}>
      <TextInput
        aria-label="Link address"
        placeholder="https://example.com"
        value={typed}
        error={href && !safe && "Use a web, mail or phone address."}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <Group gap="xs" mt="xs" justify="flex-end">
        {inLink && (
          <>
            <Button variant="default" disabled={!safe} onClick={() => openLink(href)}>
              Open
            </Button>
            <Button variant="default" onClick={remove}>
              Remove
            </Button>
          </>
        )}
        <Button type="submit" disabled={!safe}>
          Apply
        </Button>
      </Group>
    </form>
  );
}
