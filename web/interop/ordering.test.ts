import { expect, test } from "vitest";
import * as Y from "yjs";
import { bareSocket, eventually, onDisk, served, syncTab, until } from "./support/clients";
import { append, plain, UPDATES_FOR_COMPACTION, useTeam } from "./support/documents";
import { Random } from "./support/random";

const team = useTeam();

/** Keystrokes of three typists who sometimes catch up with each other, and where Yjs ends. */
function history(random: Random, keystrokes: number) {
  const typists = [new Y.Doc(), new Y.Doc(), new Y.Doc()];
  const updates: Uint8Array[] = [];
  for (const [index, doc] of typists.entries()) {
    doc.clientID = index + 1;
    doc.on("update", (update, origin) => origin === "peer" || updates.push(update));
  }
  while (updates.length < keystrokes) {
    const doc = random.pick(typists);
    const at = random.below(plain(doc).length + 1);
    const action = random.below(6);
    if (action === 0) Y.applyUpdate(doc, Y.encodeStateAsUpdate(random.pick(typists)), "peer");
    else if (action === 1 && at > 0) plain(doc).delete(at - 1, 1);
    else plain(doc).insert(at, random.pick([..."abcdef漢"]));
  }
  const end = new Y.Doc();
  for (const update of updates) Y.applyUpdate(end, update);
  return { updates, expected: plain(end).toJSON() };
}

test.each([1, 2, 3])(
  "shuffled updates end as in Yjs, across a compaction and a restart (seed %i)",
  async (seed) => {
    const random = new Random(seed);
    const { updates, expected } = history(random, UPDATES_FOR_COMPACTION * 2);
    const { ada, bob } = await team.newDocument();

    const reference = new Y.Doc();
    for (const part of [updates.slice(0, -100), updates.slice(-100)]) {
      const [sender, watcher] = [await bareSocket(ada), await syncTab(bob)];
      for (let start = 0; start < part.length; start += 50) {
        random.shuffled(part.slice(start, start + 50)).forEach(sender.sendUpdate);
      }
      for (const update of part) Y.applyUpdate(reference, update);
      await eventually(() => expect(plain(watcher.doc).toJSON()).toBe(plain(reference).toJSON()));

      watcher.destroy();
      sender.socket.close();
      await sender.closed;
      await onDisk(ada);
      await team.server.restart();
    }
    expect(plain(await served(bob)).toJSON()).toBe(expected);
  },
);

test("a client whose update leaves a gap is asked to sync again", async () => {
  const { updates } = history(new Random(1), 20);
  const sender = await bareSocket((await team.newDocument()).ada);
  const asked = sender.counts.syncRequests;
  sender.sendUpdate(Y.mergeUpdates(updates.slice(10)));
  await until(() => sender.counts.syncRequests > asked);
  expect(sender.socket.readyState).toBe(sender.socket.OPEN);
});

test("the stock provider fills a gap by itself", async () => {
  const { ada, bob } = await team.newDocument();
  const [typist, watcher] = [await syncTab(ada), await syncTab(bob)];
  // The provider takes an edit with itself as the origin for the server's, and does not send it.
  typist.doc.transact(() => append(plain(typist.doc), "unsent"), typist);
  append(plain(typist.doc), " sent");
  await eventually(() => expect(plain(watcher.doc).toJSON()).toBe("unsent sent"));
});
