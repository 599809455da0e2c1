import { useWindowEvent } from "@mantine/hooks";
import type { Editor } from "@tiptap/core";
import { useRef, type KeyboardEvent } from "react";

/** Alt F10 leads from the text to the toolbar, even where Tab indents. Arrows walk it, and Escape leads back. */
export function useToolbarKeys(editor: Editor) {
  const ref = useRef<HTMLDivElement>(null);
  const buttons = () => [...(ref.current?.querySelectorAll("button") ?? [])];

  useWindowEvent("keydown", (event) => {
    if (!event.altKey || event.key !== "F10" || !editor.isFocused) return;
    event.preventDefault();
    buttons()[0]?.focus();
  });

  function onKeyDown({ key, target }: KeyboardEvent) {
    const all = buttons();
    const index = all.indexOf(target as HTMLButtonElement);
    // An open menu's keys also come this way.
    if (index < 0) return;
    const next = { ArrowRight: (index + 1) % all.length, ArrowLeft: index - 1, Home: 0, End: -1 }[
      key
    ];
    if (next !== undefined) all.at(next)?.focus();
    else if (key === "Escape") editor.view.focus();
  }
  return { ref, onKeyDown };
}
