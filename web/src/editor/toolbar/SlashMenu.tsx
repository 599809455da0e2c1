import { Extension } from "@tiptap/core";
import { ReactRenderer } from "@tiptap/react";
import { Suggestion, type SuggestionOptions, type SuggestionProps } from "@tiptap/suggestion";
import { containers, inserts, table, textStyles, type Action } from "./actions";
import classes from "./SlashMenu.module.css";

const BLOCKS = [...textStyles, ...containers, table, ...inserts];

interface Props {
  items: Action[];
  selected: number;
  onPick: (action: Action) => void;
}

const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: "nearest" });

function SlashMenu({ items, selected, onPick }: Props) {
  if (items.length === 0) return null;
  return (
    <div role="listbox" aria-label="Blocks" className={classes.menu}>
      {items.map((item, index) => (
        <div
          key={item.label}
          ref={index === selected ? reveal : undefined}
          role="option"
          aria-selected={index === selected}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(item)}
        >
          <item.icon size={16} color="var(--cr-muted)" />
          {item.label}
        </div>
      ))}
    </div>
  );
}

/** The focus stays in the text, so the menu's keys arrive through the editor. */
const render: SuggestionOptions<Action, Action>["render"] = () => {
  let menu: ReactRenderer<unknown, Props> | undefined;
  let unmount: (() => void) | undefined;
  const propsOf = ({ items, command }: SuggestionProps<Action, Action>) => ({
    items,
    selected: 0,
    onPick: command,
  });
  return {
    onStart(suggestion) {
      const { editor } = suggestion;
      menu = new ReactRenderer(SlashMenu, { editor, props: propsOf(suggestion) });
      unmount = suggestion.mount(menu.element);
    },
    onUpdate: (suggestion) => menu?.updateProps(propsOf(suggestion)),
    onKeyDown({ event: { key } }) {
      if (!menu) return false;
      const { items, selected, onPick } = menu.props as Props;
      const item = items[selected];
      const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[key];
      if (!item) return false;
      if (step !== undefined) menu.updateProps({ selected: (selected + step) % items.length });
      else if (key === "Enter" || key === "Tab") onPick(item);
      else return false;
      return true;
    },
    onExit() {
      unmount?.();
      menu?.destroy();
      menu = undefined;
    },
  };
};

export const SlashCommands = Extension.create({
  name: "slashCommands",
  // Ahead of the lists and tables, which also want Enter and Tab.
  priority: 200,
  addProseMirrorPlugins() {
    return [
      Suggestion<Action, Action>({
        editor: this.editor,
        char: "/",
        startOfLine: true,
        allow: ({ state }) => state.selection.$from.parent.type.name === "paragraph",
        items: ({ query }) =>
          BLOCKS.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase())),
        command({ editor, range, props: action }) {
          editor.commands.deleteRange(range);
          action.run(editor);
        },
        render,
      }),
    ];
  },
});
