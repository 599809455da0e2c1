/** Writes over HTTP, as agents make them, beside people's typing. */
import type { onStatelessParameters } from "@hocuspocus/provider";
import { expect, test } from "vitest";
import { eventually, hocuspocusProvider, hocuspocusTab, leave, saved } from "./support/clients";
import { append, line, lines, useTeam } from "./support/documents";

const team = useTeam();

test("a write, then a keystroke in an open tab, then a restart: both stand", async () => {
  const { bob, replace, markdown } = await team.newDocument("The plan is vague\n");
  const tab = await hocuspocusTab(bob);
  await replace("vague", "clear");
  await eventually(() => expect(lines(tab.document)).toEqual(["The plan is clear"]));
  append(line(tab.document), "!");
  await saved(tab);

  await team.server.kill();
  leave(tab);
  await team.server.restart();
  expect(await markdown()).toBe("The plan is clear!\n");
});

test("offline typing survives a rewording of its paragraph", async () => {
  const { bob, version, write, markdown } = await team.newDocument("We ship on Monday at noon\n");
  const tab = await hocuspocusTab(bob);
  leave(tab);
  append(line(tab.document), ", I hope");
  expect((await write("The team releases on Friday at noon\n", version)).status).toBe(200);

  await hocuspocusTab(bob, tab.document);
  expect(await markdown()).toBe("The team releases on Friday at noon, I hope\n");
});

test("offline typing in a deleted paragraph goes to History, and its author is told", async () => {
  const { id, bob, version, write } = await team.newDocument("Stays\n\nGoes away\n");
  const tab = await hocuspocusTab(bob);
  leave(tab);
  append(line(tab.document, 1), "my only copy");
  expect((await write("Stays\n", version)).status).toBe(200);

  const back = hocuspocusProvider(bob, tab.document);
  const { payload } = await new Promise<onStatelessParameters>((resolve) => {
    back.on("stateless", resolve);
  });
  expect(JSON.parse(payload)).toEqual({ crewroom: "recovered", text: "my only copy" });

  await saved(back);
  const history = `/documents/${id}/history`;
  const { items } = await team.bob.call<{ items: { id: string; kind: string }[] }>("GET", history);
  const recovered = items.find(({ kind }) => kind === "recovered");
  expect(await team.bob.call("GET", `${history}/${recovered?.id}`)).toMatchObject({
    markdown: "my only copy",
  });
});
