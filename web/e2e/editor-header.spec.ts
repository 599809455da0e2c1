import {
  caretAfter,
  clipboardText,
  Line,
  openNew,
  paste,
  saved,
  saveMark,
  typeAfter,
} from "../test-support/editor";
import { expect, secondTab, test } from "../test-support/fixtures";
import { button, editor, region } from "../test-support/screens";
import type { Page } from "@playwright/test";

const HEADER = "---\nname: scout\n\n# A comment\nmodel: small\n---\n";

const headerField = (page: Page) => page.getByRole("textbox", { name: "Properties as YAML" });
const unfold = (page: Page) => page.getByRole("button", { name: /^Properties/ }).click();

test("a body edit leaves the header's bytes alone, with CRLF and a BOM", async ({ page, ada }) => {
  const file = `\uFEFF${HEADER}\nFirst.\n\nSecond.\n`.replaceAll("\n", "\r\n");
  const id = await openNew(page, ada, file);
  await expect(editor(page)).toHaveText("First.Second.");
  await typeAfter(page, "Second", " thought");
  expect(await saved(page, ada, id)).toBe(file.replace("Second", "Second thought"));
});

test("no gesture removes, shows or copies the header", async ({ page, ada }) => {
  const id = await openNew(page, ada, `${HEADER}First.\n\n***\n`);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const expectBody = async (text: string) => {
    await expect(editor(page)).toHaveText(text);
    expect(await saved(page, ada, id)).toMatch(new RegExp(`^${HEADER}\\s*${text}[-*\\s]*$`));
  };

  await editor(page).focus();
  await press(
    "Control+Home",
    "Backspace",
    "Backspace",
    "ArrowUp",
    "ArrowLeft",
    "Control+Backspace",
  );
  await page.keyboard.type("Top ");
  await expectBody("Top First.");

  await editor(page)
    .locator("hr")
    .dragTo(editor(page), { targetPosition: { x: 1, y: 1 } });
  await press("Control+A", "Control+X");
  expect((await clipboardText(page)).trim()).toBe("Top First.");
  await expectBody("");
  await expect(editor(page).locator("hr")).toHaveCount(0);
  await press("Backspace", "Delete", "Control+A", "Delete", "Control+A");
  await page.keyboard.type("Anew");
  await expectBody("Anew");

  await press("Control+Shift+Home", "Control+C");
  expect(await clipboardText(page)).toBe("Anew");
  await press(...Array<string>(12).fill("Control+Z"));
  await expectBody("First.");
});

test("the header is added and edited in Properties, out of undo's reach", async ({ page, ada }) => {
  const id = await openNew(page, ada, "Body.\n");
  await button(page, "Add properties").click();
  await page.keyboard.type("owner: Ada\nstage: draft");
  await caretAfter(page, "Body.");
  await page.keyboard.press("Control+Z");
  expect(await saved(page, ada, id)).toMatch(/^---\nowner: Ada\nstage: draft\n---\n+Body.\n$/);

  const other = await secondTab(page);
  await unfold(other);
  await headerField(page).press("Control+Home");
  await headerField(other).fill("owner: Ada\nstage: final");
  await expect(headerField(page)).toHaveValue(/final/);
  await page.keyboard.type("co-");
  await expect(headerField(other)).toHaveValue("co-owner: Ada\nstage: final");
});

test("a code block that says frontmatter stays a code block", async ({ page, ada }) => {
  const id = await openNew(page, ada, "");
  await editor(page).click();
  await page.keyboard.type("```frontmatter\ntools: all");
  expect(await saved(page, ada, id)).toBe("```frontmatter\ntools: all\n```\n");
  await page.reload();
  await expect(editor(page).locator("pre")).toHaveText("tools: all");
  await expect(region(page, "Properties")).toBeHidden();
});

test("an agent file pasted into an empty document gives a header", async ({ page, ada }) => {
  const file = `${HEADER}\n# Scout\n\nLook around.\n`;
  const id = await openNew(page, ada, "");
  await editor(page).click();
  await paste(page, file);
  await expect(editor(page)).toHaveText("ScoutLook around.");
  await expect(region(page, "Properties")).toContainText("name · model");
  expect(await saved(page, ada, id)).toBe(file);

  await page.keyboard.press("Control+A");
  await paste(page, "---\nname: other\n---\n\nAgain.\n");
  await expect(editor(page)).toHaveText("Again.");
});

test("two tabs that add a header at once end with one", async ({ page, ada }) => {
  const line = await Line.of(page);
  const id = await openNew(page, ada, "Body.\n");
  const other = await secondTab(page);
  await expect(saveMark(other)).toHaveText("Saved");
  await line.cut();
  for (const tab of [page, other]) {
    await button(tab, "Add properties").click();
    await headerField(tab).fill("owner: Ada");
  }
  line.mend();
  expect(await saved(page, ada, id)).toMatch(/^---\nowner: Ada\n---\n+Body.\n$/);
  for (const tab of [page, other]) {
    await expect(editor(tab).locator("> [hidden]")).toHaveCount(1);
    await expect(editor(tab)).toHaveText("Body.");
  }
});
