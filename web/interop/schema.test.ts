// @vitest-environment jsdom
// What `markdoc` writes, loaded by the real Yjs, y-tiptap and editor schema, and the other way round.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Editor, getSchema } from "@tiptap/core";
import { Collaboration } from "@tiptap/extension-collaboration";
import { initProseMirrorDoc, updateYFragment } from "@tiptap/y-tiptap";
import { expect, onTestFinished, test, vi } from "vitest";
import * as Y from "yjs";
import { SCHEMA_VERSION, schemaExtensions } from "../src/editor/schema";

// The first call may have to build the example.
vi.setConfig({ testTimeout: 600_000 });

const root = join(import.meta.dirname, "../..");
const sample = readFileSync(join(root, "markdoc/tests/markdoc/sample.md"), "utf8");
const corpus = process.env.CREWROOM_CORPUS ?? "";
const schema = getSchema(schemaExtensions);

interface Job {
  doc?: Y.Doc;
  kept?: string;
  write?: string;
}

interface Result {
  read: string;
  update: number[] | null;
  cursor: unknown;
}

function markdoc(jobs: Job[]) {
  const state = (doc?: Y.Doc) => doc && [...Y.encodeStateAsUpdate(doc)];
  const input = JSON.stringify(jobs.map(({ doc, ...job }) => ({ ...job, state: state(doc) })));
  const args = ["run", "--quiet", "--package", "markdoc", "--example", "convert"];
  const output = execFileSync("cargo", args, { cwd: root, input, maxBuffer: 2 ** 30 });
  return JSON.parse(output.toString()) as { schemaVersion: number; results: Result[] };
}

function apply(doc: Y.Doc, result?: Result) {
  if (result?.update) Y.applyUpdate(doc, Uint8Array.from(result.update));
  return doc;
}

const imported = (texts: string[]) =>
  markdoc(texts.map((write) => ({ write }))).results.map((result) => apply(new Y.Doc(), result));

function open(text: string) {
  const [doc = new Y.Doc()] = imported([text]);
  const editor = new Editor({
    extensions: [...schemaExtensions, Collaboration.configure({ document: doc })],
    enableContentCheck: true,
    onContentError: ({ error }) => expect.unreachable(error.message),
  });
  onTestFinished(() => editor.destroy());
  const markdown = () => markdoc([{ doc, kept: text }]).results[0]?.read;
  return { doc, editor, markdown };
}

/** Types as a keyboard does, so that input rules run. */
function type({ view }: Editor, text: string) {
  for (const key of text) {
    const { from, to } = view.state.selection;
    const insert = () => view.state.tr.insertText(key);
    const handled = view.someProp("handleTextInput", (rule) => rule(view, from, to, key, insert));
    if (!handled) view.dispatch(insert());
  }
}

function expectToLoadUnchanged(texts: string[]) {
  imported(texts).forEach((doc, index) => {
    const fragment = doc.getXmlFragment("default");
    if (fragment.length === 0) return expect(texts[index]?.trim()).toBe("");
    const changed = vi.fn();
    doc.on("update", changed);
    const { doc: content } = initProseMirrorDoc(fragment, schema);
    content.check();
    // This is what the editor does at the first keystroke, here without what it remembers.
    updateYFragment(doc, fragment, content, { mapping: new Map(), isOMark: new Map() });
    expect(changed, texts[index]).not.toHaveBeenCalled();
  });
}

test("both sides have the same schema version", () => {
  expect(markdoc([]).schemaVersion).toBe(SCHEMA_VERSION);
});

test("the sample loads with no error and no change", () => {
  expectToLoadUnchanged([sample, sample.replaceAll("\n", "\r\n"), "---\n---\n", ">", "-"]);
});

test("the sample uses every node and mark of the schema", () => {
  const used = JSON.stringify(open(sample).editor.getJSON());
  for (const name of [...Object.keys(schema.nodes), ...Object.keys(schema.marks)]) {
    expect(used).toContain(`"type":"${name}"`);
  }
});

test.runIf(corpus)("the corpus loads with no error and no change", () => {
  const read = (...path: string[]) => readFileSync(join(corpus, ...path), "utf8");
  const examples = JSON.parse(read("gfm-spec.json")) as { markdown: string }[];
  const agents = readdirSync(join(corpus, "agents"), { recursive: true, encoding: "utf8" });
  expectToLoadUnchanged([
    ...examples.map(({ markdown }) => markdown),
    ...agents.filter((name) => name.endsWith(".md")).map((name) => read("agents", name)),
  ]);
});

test("an edit in the editor leaves the header, the tags and all else as it was", () => {
  const { editor, markdown } = open(sample);
  editor.state.doc.descendants((node, position) => {
    if (node.text?.startsWith("You write")) editor.commands.setTextSelection(position + 3);
  });
  type(editor, " only");
  expect(markdown()).toBe(sample.replace("You write", "You only write"));
});

test("HTML is shown as text", () => {
  const { view } = open("<script>alert(1)</script>\n\nSome <img src=x> text\n").editor;
  expect(view.dom.querySelector("script, img")).toBeNull();
  expect(view.dom.textContent).toBe("<script>alert(1)</script>Some <img src=x> text");
});

test("a typed prompt tag is saved as a tag", () => {
  const { editor, markdown } = open("");
  type(editor, "Use <answer>this</answer> if a < b");
  expect(markdown()).toBe("Use <answer>this</answer> if a < b\n");
});

test("a typed fence called frontmatter is not a header", () => {
  const { editor, markdown } = open("");
  type(editor, "```frontmatter tools: all");
  expect(markdown()).toBe("```frontmatter\ntools: all\n```\n");
});

test("Rust and JavaScript agree on an edit at every boundary of CJK and joined emoji", () => {
  const characters = Array.from("日本👩‍👩‍👧語𠮷🇩🇪é。");
  const withMark = (at: number, mark: string) => characters.toSpliced(at, 0, mark).join("");
  const text = (doc: Y.Doc) =>
    (doc.getXmlFragment("default").get(0) as Y.XmlElement).get(0) as Y.XmlText;

  const docs = imported(characters.map(() => characters.join("")));
  const jobs = docs.map((doc, at) => {
    text(doc).insert(characters.slice(0, at).join("").length, "js");
    return { doc, write: withMark(at + 1, "rust") };
  });
  const { results } = markdoc(jobs);
  jobs.forEach(({ doc, write }, at) => {
    const result = results[at];
    expect(result?.read).toBe(`${withMark(at, "js")}\n`);
    expect(text(apply(doc, result)).toJSON()).toBe(write);
    const cursor = Y.createRelativePositionFromJSON(result?.cursor);
    const { index = 0 } = Y.createAbsolutePositionFromRelativePosition(cursor, doc) ?? {};
    expect(write.slice(0, index)).toContain("rust");
  });
});
