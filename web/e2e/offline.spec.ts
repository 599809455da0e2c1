import {
  caretAfter,
  clipboardText,
  downloaded,
  Line,
  menuItem,
  offlineCopies,
  openDocument,
  openNew,
  replaceWords,
  saved,
  saveMark,
  teamProject,
  typeAfter,
} from "../test-support/editor";
import { expect, pageOf, test } from "../test-support/fixtures";
import { button, editor } from "../test-support/screens";

test("Saved waits for the last acknowledgement, also after a reconnect", async ({ page, ada }) => {
  await page.clock.install();
  const line = await Line.of(page);
  const id = await openNew(page, ada, "Go\n");
  await line.cut();
  await expect(saveMark(page)).toHaveText("Offline");
  await typeAfter(page, "Go", " now");

  line.holding = true;
  line.mend();
  await expect(saveMark(page)).toHaveText("Saving");
  await page.keyboard.type("!");
  await expect.poll(() => ada.markdown(id)).toBe("Go now!\n");
  // One for the handshake, which carried the offline typing, and one for the keystroke after it.
  await expect.poll(() => line.held.length).toBe(2);
  line.held[0]?.();
  await replaceWords(ada, id, "Go", "Run");
  await expect(editor(page)).toHaveText("Run now!");
  // Typing alone also shows as Saving, for a moment.
  await page.clock.runFor(1000);
  await expect(saveMark(page)).toHaveText("Saving");
  line.held[1]?.();
  await expect(saveMark(page)).toHaveText("Saved");
});

test("offline typing survives a reload and an API write to its paragraph", async ({
  page,
  ada,
}) => {
  const line = await Line.of(page);
  const id = await openNew(page, ada, "We ship the beta on Friday.\n");
  await line.cut();
  await typeAfter(page, "the beta", " build");
  await replaceWords(ada, id, "We ship the beta on Friday", "They release the beta on Monday");
  await page.reload();
  await expect(editor(page)).toHaveText("We ship the beta build on Friday.");
  await expect(saveMark(page)).toHaveText("Offline");
  expect(await offlineCopies(page)).toEqual([`crewroom:document:${ada.id}:0:${id}`]);

  line.mend();
  expect(await saved(page, ada, id)).toBe("They release the beta build on Monday.\n");
});

test("typing in a deleted paragraph is recovered, and its author is told", async ({
  page,
  ada,
}) => {
  const line = await Line.of(page);
  const id = await openNew(page, ada, "Keep.\n\nDrop.\n");
  await line.cut();
  await typeAfter(page, "Drop.", " My idea");
  await replaceWords(ada, id, "\nDrop.\n", "");
  line.mend();
  await expect(page.getByRole("alert")).toContainText("My idea");

  await button(page, "History").click();
  await page.getByRole("button", { name: "Recovered text" }).click();
  await expect(page.getByRole("dialog").getByRole("insertion")).toContainText("My idea");
});

test("losing access offers the unsent text, and then clears the copy", async ({
  browser,
  server,
  ada,
}) => {
  const ben = await server.addUser("Ben");
  const { scope, membership } = await teamProject(ada, ben, "contributor");
  const { id } = await ada.createDocument(`${scope}/Plan.md`, "Ours.\n");
  const page = await pageOf(browser, server, ben);
  const line = await Line.of(page);
  await openDocument(page, id);
  line.losing = true;
  await typeAfter(page, "Ours.", " Mine.");

  await ada.call("DELETE", membership);
  await expect(page.getByRole("alert")).toContainText("not saved");
  line.losing = false;
  await page.reload();
  await button(page, "Copy text").click();
  expect(await clipboardText(page)).toBe("Ours. Mine.");
  const file = await downloaded(page, () => button(page, "Download").click());
  expect(file.toString()).toBe("Ours. Mine.");

  await button(page, "Discard").click();
  await expect(page.getByText("This document is not here")).toBeVisible();
  await expect.poll(() => offlineCopies(page)).toEqual([]);
  expect(await ada.markdown(id)).toBe("Ours.\n");
});

test("edits made before a role was lowered are offered, not sent", async ({
  browser,
  server,
  ada,
}) => {
  const ben = await server.addUser("Ben");
  const { scope, membership } = await teamProject(ada, ben, "contributor");
  const { id } = await ada.createDocument(`${scope}/Plan.md`, "Ours.\n");
  const page = await pageOf(browser, server, ben);
  const line = await Line.of(page);
  await openDocument(page, id);
  await line.cut();
  await typeAfter(page, "Ours.", " Mine.");
  await ada.call("PUT", membership, { role: "viewer" });
  line.mend();
  await expect(button(page, "Copy text")).toBeVisible();
  await button(page, "Discard").click();
  await expect(editor(page)).toHaveText("Ours.");
  await expect(saveMark(page)).toHaveText("Read only");

  // A copy goes with the access, even when its document is not open.
  await page.getByRole("link", { name: "Trash" }).click();
  await ada.call("DELETE", membership);
  await expect.poll(() => offlineCopies(page)).toEqual([]);
});

test("edits left behind while the server was away are pointed out when it is back", async ({
  page,
  server,
  ada,
}) => {
  const { id } = await ada.createDocument("user/Plan.md", "Go\n");
  await page.goto("/trash");
  await page.getByRole("link", { name: "Plan.md" }).click();
  await expect(saveMark(page)).toHaveText("Saved");
  await server.kill();
  await typeAfter(page, "Go", " now");
  await page.goBack();
  await server.restart();
  await button(page, "Open the document").click();
  await expect.poll(() => ada.markdown(id)).toBe("Go now\n");
});

test("signing out clears the copies, and another tab offers its unsent text", async ({
  page,
  ada,
}) => {
  const line = await Line.of(page);
  await openNew(page, ada, "Private.\n");
  await line.cut();
  await typeAfter(page, "Private.", " Unsent.");
  const other = await page.context().newPage();
  await other.goto("/trash");
  await expect(other.getByText("edits to Plan.md that may not have been saved")).toBeVisible();

  await other.getByRole("button", { name: /Ada/ }).click();
  await menuItem(other, "Sign out").click();
  await expect(other.getByRole("dialog")).toContainText("edits to 1 document");
  await button(other, "Go back").click();
  expect(await offlineCopies(other)).toHaveLength(1);
  await other.getByRole("button", { name: /Ada/ }).click();
  await menuItem(other, "Sign out").click();
  await button(other, "Discard and sign out").click();
  await expect(page.getByText("You were signed out with unsent edits")).toBeVisible();
  const file = await downloaded(page, () => button(page, "Download").click());
  expect(file.toString()).toBe("Private. Unsent.");
  await expect.poll(() => offlineCopies(page)).toEqual([]);
});

test("failing storage and a refused edit are told, and the text is offered", async ({
  page,
  ada,
}) => {
  const line = await Line.of(page);
  const id = await openNew(page, ada, "---\nowner: Ada\n---\nSmall.\n");
  line.notify(id, { crewroom: "storage", ok: false });
  await expect(page.getByRole("alert")).toContainText("cannot save");
  line.notify(id, { crewroom: "storage", ok: true });
  await expect(page.getByRole("alert")).toBeHidden();

  line.losing = true;
  await typeAfter(page, "Small.", " Huge.");
  await line.cut(4413);
  await expect(page.getByRole("alert")).toContainText("larger than the server allows");
  const file = await downloaded(page, () => button(page, "Download").click());
  expect(file.toString()).toBe("---\nowner: Ada\n---\n\nSmall. Huge.");
  line.losing = false;
  line.mend();
  await button(page, "Discard").click();
  await expect(saveMark(page)).toHaveText("Saved");
  await expect(editor(page)).toHaveText("Small.");
});

test("a draft in the Markdown view outlives its document", async ({ page, ada }) => {
  const id = await openNew(page, ada, "Old.\n");
  await button(page, "Show Markdown").click();
  await page.getByRole("textbox", { name: "Markdown source" }).fill("# New\n");
  await ada.call("DELETE", `/documents/${id}`);
  await button(page, "Copy text").click();
  expect(await clipboardText(page)).toBe("# New\n");
  await button(page, "Discard").click();
  await expect(page.getByText("This document is not here")).toBeVisible();
});

test("a list that two people empty between them leaves the document editable", async ({
  page,
  ada,
}) => {
  const line = await Line.of(page);
  const id = await openNew(page, ada, "Top\n\n- one\n- two\n\nEnd\n");
  await line.cut();
  await caretAfter(page, "one");
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Backspace");
  await replaceWords(ada, id, "- one\n", "");
  line.mend();
  await expect(editor(page)).toHaveText("TopEnd");
  await expect(saveMark(page)).toHaveText("Saved");
  await typeAfter(page, "End", "!");
  expect(await saved(page, ada, id)).toBe("Top\n\nEnd!\n");
});
