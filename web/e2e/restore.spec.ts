import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  downloaded,
  Line,
  offlineCopies,
  openDocument,
  openNew,
  saveMark,
  typeAfter,
} from "../test-support/editor";
import { expect, signIn, test } from "../test-support/fixtures";
import { button, editor, fillCredentials, region } from "../test-support/screens";
import type { TestServer } from "../test-support/server";

/** Takes a backup, and returns the function that restores it. */
async function backUp(server: TestServer) {
  const file = join(server.dataDir, "backup");
  await server.command("backup", file);
  return async () => {
    await server.kill();
    await server.command("restore", file);
    await server.restart();
  };
}

/** A page that leaves drops its unfinished writes to IndexedDB. A read waits for them. */
const copiesWritten = (page: Page) =>
  page.evaluate(async () => {
    const done = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    for (const { name = "" } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      await done(database.transaction("updates").objectStore("updates").count());
      database.close();
    }
  });

async function markdownOf(page: Page, id: string) {
  return (await page.request.get(`/api/v1/documents/${id}/markdown`)).text();
}

test("after a restore, a tab and its copies set their newer text aside", async ({
  page,
  server,
  ada,
}) => {
  await openNew(page, ada, "Unchanged.\n", "user/Same.md");
  const closed = await openNew(page, ada, "Closed.\n", "user/Closed.md");
  const { id: open } = await ada.createDocument("user/Open.md", "Open.\n");
  const restore = await backUp(server);
  await typeAfter(page, "Closed.", " Later.");
  await expect(saveMark(page)).toHaveText("Saved");
  await copiesWritten(page);
  await openNew(page, ada, "Born later.\n", "user/New.md");
  await copiesWritten(page);
  await openDocument(page, open);
  await typeAfter(page, "Open.", " Confirmed.");
  await expect(saveMark(page)).toHaveText("Saved");

  await restore();
  await expect(page.getByText("It is set aside, and will not be uploaded")).toBeVisible();
  await fillCredentials(page, "Ada");
  const aside = page.getByRole("dialog", { name: "Text set aside" });
  await expect(aside.getByRole("region")).toHaveCount(3);
  await expect(region(page, "Closed.md")).toContainText("Closed. Later.");
  await expect(region(page, "A document that is not in the backup")).toContainText("Born later.");
  const download = region(page, "Open.md").getByRole("button", { name: "Download" });
  expect(String(await downloaded(page, () => download.click()))).toBe("Open. Confirmed.");

  await region(page, "Open.md").getByRole("button", { name: "Discard" }).click();
  await expect(aside.getByRole("region")).toHaveCount(2);
  await page.goto(`/documents/${closed}`);
  for (const left of [1, 0]) {
    await button(page, "Discard").first().click();
    await expect(aside.getByRole("region")).toHaveCount(left);
  }
  await expect(editor(page)).toHaveText("Closed.");
  await expect(saveMark(page)).toHaveText("Saved");
  expect(await markdownOf(page, closed)).toBe("Closed.\n");
  expect(await markdownOf(page, open)).toBe("Open.\n");
  expect((await offlineCopies(page)).filter((name) => name?.includes(":0:"))).toEqual([]);
});

test("a tab that slept through a restore and a new sign-in uploads nothing", async ({
  page,
  server,
  ada,
}) => {
  // With no /live socket, only the document's own socket can learn of the restore.
  await page.routeWebSocket(/\/live/, () => undefined);
  const line = await Line.of(page);
  const id = await openNew(page, ada, "Before.\n");
  const restore = await backUp(server);
  await line.cut();
  await typeAfter(page, "Before.", " Unsent.");
  await restore();
  await signIn(page, server, ada);

  line.mend();
  await expect(region(page, "Plan.md")).toContainText("Before. Unsent.");
  await button(page, "Discard").click();
  await expect(editor(page)).toHaveText("Before.");
  await expect(saveMark(page)).toHaveText("Saved");
  expect(await markdownOf(page, id)).toBe("Before.\n");
});
