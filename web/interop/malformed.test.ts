import { expect, test } from "vitest";
import * as Y from "yjs";
import { bareSocket, eventually, onDisk, served, syncTab, until } from "./support/clients";
import { append, plain, useTeam } from "./support/documents";

const team = useTeam();

function updateOf(edit: (doc: Y.Doc) => void): Uint8Array {
  const doc = new Y.Doc();
  edit(doc);
  return Y.encodeStateAsUpdate(doc);
}

const typed = updateOf((doc) => append(plain(doc), "intruder"));

const MALFORMED: Record<string, Uint8Array> = {
  "cut short": typed.slice(0, -3),
  "not UTF-8": typed.with(-2, 0xff),
  "declaring 2^27 clients": Uint8Array.of(0x80, 0x80, 0x80, 0x40),
  "nested 500 deep": updateOf((doc) => {
    let parent = doc.getArray("deep");
    for (let depth = 0; depth < 500; depth++) {
      const child = new Y.Array();
      parent.push([child]);
      parent = child;
    }
  }),
};

test.each(Object.entries(MALFORMED))(
  "an update %s closes its own socket, and is neither relayed nor stored",
  async (_, update) => {
    const { ada, bob } = await team.newDocument();
    const [watcher, sender] = [await bareSocket(ada), await bareSocket(bob)];
    sender.sendUpdate(update);
    expect([4400, 4413]).toContain(await sender.closed);

    const typist = await syncTab(ada);
    append(plain(typist.doc), "fine");
    await until(() => watcher.counts.updates > 0);
    expect(watcher.counts.updates).toBe(1);

    await onDisk(ada);
    typist.destroy();
    await team.server.restart();
    const doc = await served(ada);
    expect([plain(doc).toJSON(), doc.getArray("deep").length]).toEqual(["fine", 0]);
  },
);

test.each([
  ["an empty frame", []],
  ["a state vector declaring 2^27 clients", [0, 0, 4, 0x80, 0x80, 0x80, 0x40]],
  ["presence that is not JSON", [1, 5, 1, 7, 1, 1, 0x7b]],
])("%s closes only its own socket", async (_, frame) => {
  const { ada, bob } = await team.newDocument();
  const [typist, watcher, sender] = [await syncTab(ada), await syncTab(ada), await bareSocket(bob)];
  const socket = watcher.ws;
  sender.socket.send(Uint8Array.from(frame));
  expect(await sender.closed).toBe(4400);

  append(plain(typist.doc), "fine");
  await eventually(() => expect(plain(watcher.doc).toJSON()).toBe("fine"));
  expect(watcher.ws).toBe(socket);
});
