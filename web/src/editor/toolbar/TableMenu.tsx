import { Button, Menu } from "@mantine/core";
import {
  IconColumnInsertLeft,
  IconColumnInsertRight,
  IconColumnRemove,
  IconRowInsertBottom,
  IconRowInsertTop,
  IconRowRemove,
  IconTable,
  IconTableOff,
} from "@tabler/icons-react";
import type { Editor } from "@tiptap/core";

const ITEMS = [
  ["Add row above", IconRowInsertTop, "addRowBefore"],
  ["Add row below", IconRowInsertBottom, "addRowAfter"],
  ["Add column left", IconColumnInsertLeft, "addColumnBefore"],
  ["Add column right", IconColumnInsertRight, "addColumnAfter"],
  ["Remove row", IconRowRemove, "deleteRow"],
  ["Remove column", IconColumnRemove, "deleteColumn"],
  ["Remove table", IconTableOff, "deleteTable"],
] as const;

/** Takes the place of the Table button while the cursor is in one. */
export function TableMenu({ editor }: { editor: Editor }) {
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <Button variant="light" px={8} leftSection={<IconTable size={16} />}>
          Edit table
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {ITEMS.map(([label, Icon, command]) => (
          <Menu.Item
            key={command}
            leftSection={<Icon size={16} />}
            onClick={() => editor.chain().focus()[command]().run()}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
