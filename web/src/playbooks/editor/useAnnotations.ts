/**
 * Draws what the server found over the playbook's text: each mistake under its line, and each
 * reference under its agent's name of today. These are decorations, so the shared text is untouched.
 */
import { useQuery } from "@tanstack/react-query";
import type { Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import type { EditorState } from "@tiptap/pm/state";
import { Decoration, DecorationSet } from "@tiptap/pm/view";
import { useEffect } from "react";
import { allAgentsQuery, type AgentSummary } from "../../api";
import { bodyStart } from "../../editor/header/sentinel";
import { headingsOf, referencesOf } from "./outline";
import classes from "./PlaybookBar.module.css";
import type { QuotedMistake } from "./status";

export function useAnnotations(editor: Editor, mistakes?: QuotedMistake[]) {
  const agents = useQuery(allAgentsQuery).data;
  useEffect(() => {
    if (editor.isDestroyed) return;
    // A property of the view, since adding a plugin would restart the others, undo among them.
    editor.view.setProps({ decorations: (state) => annotate(state, mistakes ?? [], agents) });
    return () => {
      if (!editor.isDestroyed) editor.view.setProps({ decorations: undefined });
    };
  }, [editor, mistakes, agents]);
}

function annotate(state: EditorState, mistakes: QuotedMistake[], agents?: AgentSummary[]) {
  const { doc, selection } = state;
  const headings = headingsOf(doc).map(({ from, to, kind }) =>
    Decoration.node(from, to, { class: classes[kind] }),
  );
  const references = referencesOf(doc).map((reference) => {
    const { from, to, documentId, label } = reference;
    const name = agents?.find((agent) => agent.documentId === documentId)?.name;
    // The caret needs the letters that are really there.
    const touched = selection.from <= to && selection.to >= from;
    return Decoration.inline(from, to, {
      class: classes.reference,
      "data-name": name !== label && !touched ? name : undefined,
      "data-missing": agents && !name ? "" : undefined,
    });
  });
  const notes = mistakes.map((mistake) => {
    const text = `Line ${mistake.line}: ${mistake.message}`;
    return Decoration.widget(placeOf(doc, mistake), () => note(text), { key: text, side: -1 });
  });
  return DecorationSet.create(doc, [...headings, ...references, ...notes]);
}

/** What a line of Markdown and the block that shows it have in common. */
const wordsOf = (text: string) => text.replace(/\]\([^)]*\)|[^\p{L}\p{N}]/gu, "");

/** After the block that holds the mistake's line, or else after its section's heading. */
function placeOf(doc: Node, { block, quote }: QuotedMistake): number {
  const headings = headingsOf(doc);
  const start = bodyStart(doc);
  const section =
    block === null
      ? { from: start, to: start, end: headings[0]?.from ?? doc.content.size }
      : headings[block];
  if (!section) return start;
  const words = wordsOf(quote);
  let place: number | undefined;
  doc.nodesBetween(section.from, section.end, (node, from) => {
    if (words && wordsOf(node.textContent).includes(words)) place ??= from + node.nodeSize;
    return false;
  });
  return place ?? section.to;
}

function note(textContent: string): HTMLElement {
  const look = { role: "note", className: classes.mistake, textContent };
  return Object.assign(document.createElement("div"), look);
}
