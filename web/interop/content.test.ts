/** Whatever Yjs can make passes the server's guard, and comes back the same after a restart. */
import { expect, test } from "vitest";
import * as Y from "yjs";
import { eventually, hocuspocusTab, leave, saved, served, syncTab } from "./support/clients";
import { plain, useTeam } from "./support/documents";
import { Random } from "./support/random";

const team = useTeam();

async function expectKept(edit: (doc: Y.Doc) => void, read: (doc: Y.Doc) => unknown) {
  const { ada, bob } = await team.newDocument();
  const [author, watcher] = [await hocuspocusTab(ada), await syncTab(bob)];
  edit(author.document);
  await saved(author);
  expect(author.configuration.websocketProvider.identifier, "connections made").toBe(1);
  const expected = read(author.document);
  await eventually(() => expect(read(watcher.doc)).toEqual(expected));

  leave(author);
  watcher.destroy();
  await team.server.restart();
  expect(read(await served(bob))).toEqual(expected);
}

test("values, nested types, subdocuments, embeds and formats", () =>
  expectKept(
    (doc) => {
      const map = doc.getMap("map");
      const numbers = [0, -1, 2 ** 31, -(2 ** 53) + 1, 0.1, 1e300, NaN, Infinity];
      map.set("values", { numbers, nothing: [null, undefined], yes: true, text: "\0é🙂" });
      map.set("bytes", Uint8Array.of(0, 255));
      map.set("nested", Y.Array.from([new Y.Map([["text", new Y.Text("deep")]])]));
      map.set("replaced", new Y.Text("collected"));
      map.set("replaced", 1);
      doc.getArray<Y.Doc>("subdocuments").push([new Y.Doc({ guid: "inner", autoLoad: true })]);
      plain(doc).insert(0, "formatted", { bold: {}, link: { href: "/", title: null } });
      plain(doc).insertEmbed(3, { image: "a.png", sizes: [1.5, 1e19, -1e21] });
      plain(doc).format(1, 4, { bold: null });
    },
    (doc) => [
      doc.getMap("map").toJSON(),
      [...doc.getSubdocGuids()],
      plain(doc).toDelta() as unknown,
    ],
  ));

test("half of a surrogate pair in a format is replaced, not refused", async () => {
  const { ada, bob } = await team.newDocument();
  const author = await hocuspocusTab(ada);
  plain(author.document).insert(0, "cut", { title: "🙂".slice(0, 1) });
  await saved(author);
  expect(plain(await served(bob)).toDelta()).toEqual([
    { insert: "cut", attributes: { title: "\ufffd" } },
  ]);
});

test("edits at every UTF-16 boundary of CJK and joined emoji", () => {
  const sample = "漢𠮷👩‍👩‍👧é🇳🇴";
  const texts = (doc: Y.Doc) => doc.getArray<Y.Text>("texts");
  return expectKept(
    (doc) => {
      for (let at = 0; at < sample.length; at++) {
        const [cut, split] = [new Y.Text(sample), new Y.Text(sample)];
        texts(doc).push([cut, split]);
        cut.delete(at, 1);
        split.insert(at, "|");
      }
    },
    (doc) => texts(doc).toJSON(),
  );
});

test("long runs of undo and redo through deleted parents", () => {
  const lists = (doc: Y.Doc) => doc.getMap<Y.Array<Y.Text>>("lists");
  const undoAtRandom = (list: Y.Array<Y.Text>, random: Random) => {
    const history = new Y.UndoManager(list, { captureTimeout: 0 });
    for (let step = 0; step < 40; step++) {
      const action = random.below(10);
      const text = list.length > 0 ? list.get(0) : undefined;
      if (action < 3) history.undo();
      else if (action < 4) history.redo();
      else if (!text?.length) list.insert(0, [new Y.Text("abcdef")]);
      else if (action < 6) list.delete(0);
      else if (action < 8) text.insert(random.below(text.length), "xyz");
      else text.delete(random.below(text.length), 1);
    }
    history.destroy();
  };
  return expectKept(
    (doc) => {
      for (let seed = 0; seed < 100; seed++) {
        undoAtRandom(lists(doc).set(`${seed}`, new Y.Array()), new Random(seed));
      }
    },
    (doc) => lists(doc).toJSON(),
  );
});
