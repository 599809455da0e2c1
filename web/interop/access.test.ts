import { once } from "node:events";
import { expect, test } from "vitest";
import WebSocket from "ws";
import {
  eventually,
  hocuspocusProvider,
  hocuspocusTab,
  served,
  syncTab,
  syncUrl,
  type Seat,
} from "./support/clients";
import { append, line, lines, useTeam } from "./support/documents";

const team = useTeam();

async function refusal(seat: Seat): Promise<string> {
  const [error] = (await once(new WebSocket(syncUrl(seat)), "error")) as [Error];
  return error.message;
}

test("a bad token is refused before the upgrade", async () => {
  const { ada } = await team.newDocument();
  expect(await refusal({ ...ada, token: "wrong" })).toBe("Unexpected server response: 401");
  expect(await refusal({ ...ada, token: "" })).toBe("Unexpected server response: 401");
});

test("someone else's document is not found, before the upgrade", async () => {
  const { id } = await team.ada.createDocument("user/diary.md", "Private\n");
  expect(await refusal(team.seats(id).bob)).toBe("Unexpected server response: 404");
});

test("the Hocuspocus provider is told that its token failed, and gets no text", async () => {
  const { id } = await team.ada.createDocument("user/notes.md", "Private\n");
  const { ada, bob } = team.seats(id);
  for (const seat of [{ ...ada, token: "wrong" }, bob]) {
    const provider = hocuspocusProvider(seat);
    await new Promise((resolve) => provider.on("authenticationFailed", resolve));
    expect(lines(provider.document)).toEqual([]);
  }
});

test("the Hocuspocus provider is told its scope", async () => {
  const { bob, vera } = await team.newDocument("Text\n");
  expect((await hocuspocusTab(bob)).authorizedScope).toBe("read-write");
  expect((await hocuspocusTab(vera)).authorizedScope).toBe("readonly");
});

test("a viewer follows the typing", async () => {
  const { ada, vera } = await team.newDocument("One\n");
  const [writer, viewer] = [await syncTab(ada), await syncTab(vera)];
  append(line(writer.doc), " two");
  await eventually(() => expect(lines(viewer.doc)).toEqual(["One two"]));
});

test("a viewer's edits reach nobody and are never acknowledged", async () => {
  const { ada, vera, markdown } = await team.newDocument("One\n");
  const writer = await syncTab(ada);
  const [first, second] = [await syncTab(vera), await hocuspocusTab(vera)];

  // The server has dealt with an edit once it closes the socket or passes on what followed it.
  const dealtWith = new Set<number>();
  first.on("connection-close", () => dealtWith.add(first.doc.clientID));
  second.on("close", () => dealtWith.add(second.document.clientID));
  writer.awareness.on("change", () => {
    writer.awareness.getStates().forEach((state, client) => state.done && dealtWith.add(client));
  });
  append(line(first.doc), " scribble");
  line(second.document).delete(0, 2);
  first.awareness.setLocalState({ done: true });
  second.setAwarenessField("done", true);
  await eventually(() => expect(dealtWith.size).toBe(2));

  expect(await markdown()).toBe("One\n");
  expect(lines(await served(ada))).toEqual(["One"]);
  expect(lines(writer.doc)).toEqual(["One"]);
  expect(second.hasUnsyncedChanges).toBe(true);
});
