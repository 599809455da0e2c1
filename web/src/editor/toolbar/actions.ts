/** What the toolbar and the slash menu can do. */
import {
  IconBlockquote,
  IconBold,
  IconCode,
  IconH1,
  IconH2,
  IconH3,
  IconItalic,
  IconList,
  IconListCheck,
  IconListNumbers,
  IconPhoto,
  IconPilcrow,
  IconSeparator,
  IconSourceCode,
  IconStrikethrough,
  IconTable,
  type Icon,
} from "@tabler/icons-react";
import type { ChainedCommands, Editor } from "@tiptap/core";

export interface Action {
  label: string;
  icon: Icon;
  run: (editor: Editor) => void;
  isActive?: (editor: Editor) => boolean;
}

type Command = (chain: ChainedCommands) => ChainedCommands;

function action(label: string, icon: Icon, command: Command, type?: string, attributes?: object) {
  return {
    label,
    icon,
    run: (editor) => void command(editor.chain().focus()).run(),
    isActive: type ? (editor) => editor.isActive(type, attributes) : undefined,
  } satisfies Action;
}

const heading = (level: 1 | 2 | 3, icon: Icon) =>
  action(`Heading ${level}`, icon, (chain) => chain.setHeading({ level }), "heading", { level });

export const marks: Action[] = [
  action("Bold", IconBold, (chain) => chain.toggleBold(), "bold"),
  action("Italic", IconItalic, (chain) => chain.toggleItalic(), "italic"),
  action("Strikethrough", IconStrikethrough, (chain) => chain.toggleStrike(), "strike"),
  action("Code", IconCode, (chain) => chain.toggleCode(), "code"),
];

export const textStyles: Action[] = [
  action("Text", IconPilcrow, (chain) => chain.setParagraph(), "paragraph"),
  heading(1, IconH1),
  heading(2, IconH2),
  heading(3, IconH3),
  action("Code block", IconSourceCode, (chain) => chain.setCodeBlock(), "codeBlock"),
];

export const containers: Action[] = [
  action("Bulleted list", IconList, (chain) => chain.toggleBulletList(), "bulletList"),
  action("Numbered list", IconListNumbers, (chain) => chain.toggleOrderedList(), "orderedList"),
  action("Task list", IconListCheck, (chain) => chain.toggleTaskList(), "taskList"),
  action("Quote", IconBlockquote, (chain) => chain.toggleBlockquote(), "blockquote"),
];

export const table: Action = action("Table", IconTable, (chain) => chain.insertTable());

export const inserts: Action[] = [
  { label: "Image", icon: IconPhoto, run: (editor) => void editor.storage.images.pick() },
  action("Divider", IconSeparator, (chain) => chain.setHorizontalRule()),
];
