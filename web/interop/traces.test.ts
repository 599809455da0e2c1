import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { eventually, onDisk, served, syncTab, until } from "./support/clients";
import { plain, useTeam } from "./support/documents";

interface Trace {
  endContent: string;
  txns: { patches: [at: number, deleted: number, inserted: string][] }[];
}

const corpus = process.env.CREWROOM_CORPUS ?? "";
const team = useTeam();

/** Keeps the typist this close to the watcher, which is closed if it falls far behind. */
const BURST = 2000;

test.skipIf(!corpus).each(["friendsforever_flat", "seph-blog1"])(
  "the keystrokes of %s reach a second client and outlast a restart",
  { timeout: 300_000 },
  async (name) => {
    const packed = await readFile(join(corpus, "traces", `${name}.json.gz`));
    const trace = JSON.parse(gunzipSync(packed).toString()) as Trace;
    const { ada, bob } = await team.newDocument();
    const [typist, watcher] = [await syncTab(ada), await syncTab(bob)];
    const clock = (doc: Y.Doc) => Y.getState(doc.store, typist.doc.clientID);

    for (const [count, { patches }] of trace.txns.entries()) {
      typist.doc.transact(() => {
        for (const [at, deleted, inserted] of patches) {
          plain(typist.doc).delete(at, deleted);
          plain(typist.doc).insert(at, inserted);
        }
      });
      if (count % BURST === 0) await until(() => clock(watcher.doc) === clock(typist.doc));
    }
    await eventually(() => expect(plain(watcher.doc).toJSON()).toBe(trace.endContent));

    await onDisk(ada);
    await team.server.kill();
    typist.destroy();
    watcher.destroy();
    await team.server.restart();
    expect(plain(await served(bob)).toJSON()).toBe(trace.endContent);
  },
);
