import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { downloaded, dropFiles, menuItem, openNew, saveMark } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { button, editor, region } from "../test-support/screens";
import type { TestUser } from "../test-support/server";

const file = (page: Page, name: string) =>
  page.getByRole("group", { name: "Files" }).getByRole("link", { name, exact: true });

async function choose(page: Page, entry: string, item: string) {
  await button(page, `Actions for ${entry}`).click();
  await menuItem(page, item).click();
}

async function giveName(page: Page, name: string) {
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await page.keyboard.press("Enter");
}

async function documentsOf(user: TestUser) {
  type Listed = { items: { id: string; path: string }[] };
  return (await user.call<Listed>("GET", "/documents")).items;
}

const expectPaths = (user: TestUser, paths: string[]) =>
  expect.poll(async () => (await documentsOf(user)).map(({ path }) => path).sort()).toEqual(paths);

test("documents and folders are created, renamed and moved, and the tree is live", async ({
  page,
  ada,
}) => {
  await page.goto("/trash");
  await button(page, "New document in My files").click();
  await giveName(page, "Trips/2027/Oslo");
  await expect(file(page, "Oslo.md")).toHaveAttribute("aria-current", "page");
  await ada.createDocument("user/Ideas.md", "Go north.\n");
  await choose(page, "Ideas.md", "Rename");
  await giveName(page, "Trips/2027/oslo.md");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await giveName(page, "Wishes.md");

  await file(page, "Wishes.md").dragTo(button(page, "Trips"));
  await expectPaths(ada, ["user/Trips/2027/Oslo.md", "user/Trips/Wishes.md"]);
  await choose(page, "Trips", "Rename");
  await giveName(page, "Travel");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Travel / 2027");

  await file(page, "Oslo.md").dragTo(button(page, "Organisation"));
  await expect(page.getByRole("dialog")).toContainText("History stays behind");
  await page.getByRole("combobox", { name: "Folder" }).fill("Shared");
  await button(page, "Move").click();
  await expect(region(page, "Organisation").getByRole("link")).toHaveAttribute(
    "aria-current",
    "page",
  );
  await expect(saveMark(page)).toHaveText("Saved");
  await expectPaths(ada, ["organisation/Shared/Oslo.md", "user/Travel/Wishes.md"]);

  await button(page, "Travel").press("ArrowLeft");
  await expect(file(page, "Wishes.md")).toBeHidden();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(editor(page)).toHaveText("Go north.");
});

test("the document menu downloads, guards and deletes, and the trash gives back", async ({
  page,
  ada,
}) => {
  const markdown = "\uFEFFKeep me.\r\n";
  const id = await openNew(page, ada, markdown);
  await button(page, "Document menu").click();
  const asking = page.getByRole("menuitemcheckbox", { name: "Agents must ask" });
  await asking.click();
  await expect(asking).toBeChecked();
  await expect
    .poll(() => ada.call("GET", `/documents/${id}`))
    .toMatchObject({ agentsMustAsk: true });
  const bytes = await downloaded(page, () => menuItem(page, "Download Markdown").click());
  expect(bytes.toString()).toBe(markdown);

  await button(page, "Document menu").click();
  await menuItem(page, "Delete").click();
  await expect(file(page, "Plan.md")).toBeHidden();
  await button(page, "Undo").click();
  await file(page, "Plan.md").click();
  await expect(editor(page)).toHaveText("Keep me.");
  await ada.call("DELETE", `/documents/${id}`);
  await page.getByRole("link", { name: "Look in the trash" }).click();

  await ada.createDocument("user/Plan.md", "A newer plan.\n");
  await button(page, "Restore").click();
  await giveName(page, "Old/Plan.md");
  await expectPaths(ada, ["user/Old/Plan.md", "user/Plan.md"]);
  await choose(page, "Old", "Delete");
  await button(page, "Move to trash").click();
  await button(page, "Delete Plan.md for good").click();
  await button(page, "Delete for good").click();
  await expect(page.getByText("The trash is empty")).toBeVisible();
  await expectPaths(ada, ["user/Plan.md"]);
});

test("files and folders are imported byte for byte, searched and exported", async ({ page, ada }, {
  outputDir,
}) => {
  const files = {
    "notes/deep/a.md": "\uFEFF# Walrus <b>facts</b>\r\n",
    "notes/latin.md": Buffer.from([0x63, 0x61, 0x66, 0xe9]),
    "notes/.git/HEAD": "ref",
    "single.md": "Alone.",
  };
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(outputDir, path)), { recursive: true });
    await writeFile(join(outputDir, path), content);
  }
  const pickFor = async (scope: string, item: string, path: string) => {
    const chooser = page.waitForEvent("filechooser");
    await choose(page, scope, item);
    await (await chooser).setFiles(join(outputDir, path));
  };
  const expectReport = async () => {
    const report = page.getByRole("dialog", { name: "Import" });
    await expect(report).toContainText("Imported 1 of 2 files");
    await expect(report.getByRole("listitem")).toHaveText(/notes\/latin.md.*UTF-8/);
    await button(page, "Done").click();
  };

  await page.goto("/search");
  await dropFiles(button(page, "My files"), [join(outputDir, "notes")]);
  await expectReport();
  await pickFor("Organisation", "Import a folder", "notes");
  await expectReport();
  await pickFor("My files", "Import files", "single.md");
  await expect(editor(page)).toHaveText("Alone.");
  await expectPaths(ada, [
    "organisation/notes/deep/a.md",
    "user/notes/deep/a.md",
    "user/single.md",
  ]);
  const [first] = await documentsOf(ada);
  expect(await ada.markdown(first?.id ?? "")).toBe(files["notes/deep/a.md"]);

  await page.getByRole("link", { name: "Search" }).click();
  await page.getByRole("searchbox").fill("walrus");
  const results = page.getByRole("list", { name: "Results" });
  await expect(results.locator("mark")).toHaveText(["Walrus", "Walrus"]);
  await expect(results.locator("b")).toHaveCount(0);
  await page.getByRole("searchbox").fill('"unicorn');
  await expect(page.getByText("Nothing matches")).toBeVisible();

  const zip = await downloaded(page, () => choose(page, "My files", "Export as zip"));
  expect(zip.toString("latin1")).toMatch(/^PK.*notes\/deep\/a\.md/s);
});
