/** A document gets its first text once, from the server, whoever opens it and however often. */
import { expect, test } from "vitest";
import { eventually, hocuspocusTab, saved, served, syncTab } from "./support/clients";
import { append, line, lines, plain, useTeam } from "./support/documents";

const team = useTeam();

test("twenty clients that open a cold document at once see one copy", async () => {
  const { ada, markdown } = await team.newDocument("Once\n");
  await team.server.restart();
  const tabs = await Promise.all(Array.from({ length: 20 }, () => syncTab(ada)));
  expect(tabs.map((tab) => lines(tab.doc))).toEqual(Array(20).fill(["Once"]));
  expect(await markdown()).toBe("Once\n");
});

test("twenty clients that open a new path at once make one document", async () => {
  const { ada } = team.seats(team.newPath());
  const tabs = await Promise.all(Array.from({ length: 20 }, () => syncTab(ada)));
  for (const tab of tabs) append(plain(tab.doc), "x");
  for (const tab of tabs) await eventually(() => expect(plain(tab.doc).length).toBe(20));
});

test("a restart under open tabs does not double the text", async () => {
  const { ada, bob, markdown } = await team.newDocument("Once\n");
  const [first, second] = [await hocuspocusTab(ada), await syncTab(bob)];
  await team.server.restart();

  append(line(second.doc), " only");
  await eventually(() => expect(lines(first.document)).toEqual(["Once only"]));
  await saved(first);
  expect(lines(second.doc)).toEqual(["Once only"]);
  expect(await markdown()).toBe("Once only\n");
});

test("a viewer who is first into a cold document leaves it intact", async () => {
  const { ada, vera, markdown } = await team.newDocument("Kept\n");
  await team.server.restart();
  expect(lines((await hocuspocusTab(vera)).document)).toEqual(["Kept"]);
  expect(lines(await served(ada))).toEqual(["Kept"]);
  expect(await markdown()).toBe("Kept\n");
});
