import { HocuspocusProvider, type onStatelessParameters } from "@hocuspocus/provider";
import { expect, onTestFinished, test } from "vitest";
import * as Y from "yjs";
import {
  eventually,
  hocuspocusProvider,
  hocuspocusSocket,
  hocuspocusTab,
  leave,
  saved,
  served,
  syncTab,
} from "./support/clients";
import { append, line, lines, plain, useTeam } from "./support/documents";

const team = useTeam();

test("tabs of the two dialects share a document", async () => {
  const { ada, bob } = await team.newDocument("Middle\n");
  const [first, second] = [await hocuspocusTab(ada), await syncTab(bob)];
  line(first.document).insert(0, "Start ");
  append(line(second.doc), " end");
  for (const doc of [first.document, second.doc]) {
    await eventually(() => expect(lines(doc)).toEqual(["Start Middle end"]));
  }
});

test("one socket carries several documents, and outlives each", async () => {
  const [one, two] = [await team.newDocument("One\n"), await team.newDocument("Two\n")];
  const socket = hocuspocusSocket(team.server);
  const first = await hocuspocusTab(one.ada, new Y.Doc(), socket);
  const second = await hocuspocusTab(two.ada, new Y.Doc(), socket);
  const refused = hocuspocusProvider({ ...one.ada, room: crypto.randomUUID() }, undefined, socket);
  await new Promise((resolve) => refused.on("authenticationFailed", resolve));

  append(line(first.document), "!");
  await saved(first);
  first.destroy();
  append(line(second.document), "?");
  await saved(second);

  expect([await one.markdown(), await two.markdown()]).toEqual(["One!\n", "Two?\n"]);
  expect(socket.identifier, "connections made").toBe(1);
});

test("two providers of one document share a socket by their sessions", async () => {
  const { ada } = await team.newDocument("One\n");
  const websocketProvider = hocuspocusSocket(team.server);
  const open = async () => {
    const options = { name: ada.room, token: ada.token, sessionAwareness: true };
    const provider = new HocuspocusProvider({ ...options, websocketProvider });
    onTestFinished(() => provider.destroy());
    provider.attach();
    await saved(provider);
    return provider;
  };
  const [first, second] = [await open(), await open()];
  append(line(first.document), " two");
  await eventually(() => expect(lines(second.document)).toEqual(["One two"]));
});

test("an edit made while the token is still being fetched is kept", async () => {
  const { ada } = await team.newDocument();
  const document = new Y.Doc();
  const token = () => {
    append(plain(document), "early");
    return Promise.resolve(ada.token);
  };
  const websocketProvider = hocuspocusSocket(team.server);
  const provider = new HocuspocusProvider({ name: ada.room, token, document, websocketProvider });
  onTestFinished(() => provider.destroy());
  provider.attach();
  await saved(provider);
  expect(plain(await served(ada)).toJSON()).toBe("early");
});

test("stateless messages reach the other tabs, unless they pose as the server's", async () => {
  const { ada, bob } = await team.newDocument();
  const [sender, listener] = [await hocuspocusTab(ada), await hocuspocusTab(bob)];
  const heard: string[] = [];
  listener.on("stateless", ({ payload }: onStatelessParameters) => heard.push(payload));

  sender.sendStateless('{"crewroom":"outdated"}');
  sender.sendStateless(' { "\\u0063rewroom": "outdated" }');
  sender.sendStateless("hello");
  await eventually(() => expect(heard).toContain("hello"));
  expect(heard).toEqual(["hello"]);
});

test("what was acknowledged survives a kill that comes at once", async () => {
  const { ada } = await team.newDocument();
  const doc = new Y.Doc();
  for (const round of ["online", "offline", "online"]) {
    const type = () => [...round].forEach((letter) => append(plain(doc), letter));
    if (round === "offline") type();
    const tab = round === "offline" ? hocuspocusProvider(ada, doc) : await hocuspocusTab(ada, doc);
    if (round === "online") type();
    await new Promise((resolve) => {
      tab.on("unsyncedChanges", () => tab.hasUnsyncedChanges || resolve(team.server.kill()));
    });
    leave(tab);
    await team.server.restart();
    expect(plain(await served(ada)).toJSON()).toBe(plain(doc).toJSON());
  }
});
