/**
 * Typists, Markdown writes from stale bases, disconnects, compactions and kills, in a seeded mix.
 * Every edit adds a word of its own, so a loss or a double shows by name. `CREWROOM_SIMULATIONS`
 * sets how many seeds are run.
 */
import { expect, onTestFinished, test } from "vitest";
import * as Y from "yjs";
import { Provider } from "../src/editor/session/Provider";
import { eventually, hocuspocusSocket, leave, saved, served, type Seat } from "./support/clients";
import { append, line, lines, plain, UPDATES_FOR_COMPACTION, useTeam } from "./support/documents";
import { Random } from "./support/random";

const SEEDS = Array.from({ length: Number(process.env.CREWROOM_SIMULATIONS ?? 4) }, (_, i) => i);
const STEPS = 120;
const START = "alpha beta gamma delta\n\none two three four\n\nred green blue black\n";

const team = useTeam();

const words = (text: string) => text.split(/\s+/).filter(Boolean);

function wordStart(text: string, random: Random): number {
  return random.pick([...text.matchAll(/\S+/g)]).index;
}

/** Uses the editor's provider: the stock one miscounts edits made while it connects. */
class Typist {
  private provider?: Provider;
  private unconfirmed: string[] = [];

  constructor(
    private readonly seat: Seat,
    readonly doc: Y.Doc,
    private readonly confirmed: string[],
  ) {}

  connect(): Provider {
    if (this.provider) return this.provider;
    const { server, room, token } = this.seat;
    const websocketProvider = hocuspocusSocket(server);
    const provider = new Provider({ name: room, token, document: this.doc, websocketProvider });
    provider.attach();
    provider.on("unsyncedChanges", () => {
      if (provider.confirmed) this.confirmed.push(...this.unconfirmed.splice(0));
    });
    return (this.provider = provider);
  }

  disconnect() {
    if (this.provider) leave(this.provider);
    this.provider = undefined;
  }

  type(word: string, random: Random) {
    const text = line(this.doc, random.below(3));
    this.unconfirmed.push(word);
    text.insert(wordStart(text.toJSON(), random), `${word} `);
  }
}

test.each(SEEDS)("all converge and no confirmed edit is lost (seed %i)", async (seed) => {
  const random = new Random(seed);
  const document = await team.newDocument(START);
  const confirmed = words(START);
  const made = [...confirmed];
  const bases = [{ text: START, version: document.version }];
  const typists: Typist[] = [];
  for (const seat of [document.ada, document.bob, document.bob]) {
    const doc = new Y.Doc();
    doc.clientID = typists.length + 1;
    Y.applyUpdate(doc, Y.encodeStateAsUpdate(await served(seat)));
    typists.push(new Typist(seat, doc, confirmed));
  }
  const disconnectAll = () => typists.forEach((typist) => typist.disconnect());
  onTestFinished(disconnectAll);

  async function read() {
    const response = await team.ada.fetch(`/documents/${document.id}/markdown`);
    const version = response.headers.get("ETag")?.replaceAll('"', "") ?? "";
    bases.push({ text: await response.text(), version });
  }

  async function write(word: string) {
    const base = random.pick(bases.slice(-3));
    const at = wordStart(base.text, random);
    const text = `${base.text.slice(0, at)}${word} ${base.text.slice(at)}`;
    const response = await document.write(text, base.version);
    const answer = (await response.json()) as { version: string; code?: string };
    if (answer.code === "merge_conflict") return;
    expect(answer.code).toBeUndefined();
    made.push(word);
    confirmed.push(word);
    bases.push({ text, version: answer.version });
  }

  async function compact(typist: Typist) {
    await saved(typist.connect());
    for (let count = 0; count < UPDATES_FOR_COMPACTION; count++) append(plain(typist.doc), ".");
    await saved(typist.connect());
    disconnectAll();
  }

  // The tabs stay away until the check, or they would hand back what the server had lost.
  async function crash() {
    await team.server.kill();
    disconnectAll();
    await team.server.restart();
    const kept = await document.markdown();
    const lost = confirmed.filter((word) => !words(kept).includes(word));
    expect(lost, kept).toEqual([]);
    typists.forEach((typist) => typist.connect());
  }

  for (let step = 0; step < STEPS; step++) {
    const typist = random.pick(typists);
    const action = random.below(40);
    if (action < 16) {
      made.push(`typed${step}`);
      typist.type(`typed${step}`, random);
    } else if (action < 23) await write(`written${step}`);
    else if (action < 27) await read();
    else if (action < 30) typist.connect();
    else if (action < 34) await saved(typist.connect());
    else if (action < 37) typist.disconnect();
    else if (action < 38) await compact(typist);
    else await crash();
  }

  await Promise.all(typists.map((typist) => saved(typist.connect())));
  await crash();
  const end = await document.markdown();
  expect(words(end).sort()).toEqual(made.sort());
  expect(made.filter((word) => word.startsWith("written"))).not.toEqual([]);
  for (const { doc } of typists) {
    await eventually(() => expect(`${lines(doc).join("\n\n")}\n`).toBe(end));
  }
});
