import { Button, Divider, Menu } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useEditorState, type Editor } from "@tiptap/react";
import classes from "../DocumentPage.module.css";
import { containers, inserts, marks, table, textStyles, type Action } from "./actions";
import { LinkButton } from "./LinkButton";
import { TableMenu } from "./TableMenu";
import { ToolButton } from "./ToolButton";
import { useToolbarKeys } from "./useToolbarKeys";

export function Toolbar({ editor }: { editor: Editor }) {
  const { active, inTable } = useEditorState({
    editor,
    selector: () => ({
      active: [...marks, ...textStyles, ...containers]
        .filter(({ isActive }) => isActive?.(editor))
        .map(({ label }) => label),
      inTable: editor.isActive("table"),
    }),
  });

  const button = ({ label, icon, run, isActive }: Action) => (
    <ToolButton
      key={label}
      label={label}
      icon={icon}
      active={isActive && active.includes(label)}
      onClick={() => run(editor)}
    />
  );
  const divider = <Divider orientation="vertical" mx={4} my={10} color="var(--cr-border)" />;

  return (
    <div
      role="toolbar"
      aria-label="Formatting"
      aria-keyshortcuts="Alt+F10"
      className={classes.bar}
      {...useToolbarKeys(editor)}
    >
      <Menu position="bottom-start">
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            w={112}
            px={8}
            justify="space-between"
            aria-label="Text style"
            rightSection={<IconChevronDown size={14} />}
          >
            {textStyles.find(({ label }) => active.includes(label))?.label ?? "Style"}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {textStyles.map(({ label, icon: Icon, run }) => (
            <Menu.Item key={label} leftSection={<Icon size={16} />} onClick={() => run(editor)}>
              {label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {divider}
      {marks.map(button)}
      <LinkButton editor={editor} />
      {divider}
      {containers.map(button)}
      {divider}
      {inserts.map(button)}
      {inTable ? <TableMenu editor={editor} /> : button(table)}
    </div>
  );
}
