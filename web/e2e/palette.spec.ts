import type { Page } from "@playwright/test";
import { addAgent } from "../test-support/agents";
import { openNew } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { outsideRun, personalProject } from "../test-support/runs";
import { button, editor } from "../test-support/screens";

const active = (page: Page) =>
  page.getByRole("option", { selected: true }).and(page.locator("div"));

async function look(page: Page, text: string) {
  await page.keyboard.press("Control+K");
  await expect(page.getByRole("combobox", { name: /^Find/ })).toBeFocused();
  await page.keyboard.type(text);
}

async function jump(page: Page, text: string, to: RegExp) {
  await look(page, text);
  await expect(active(page)).toHaveText(to);
  await page.keyboard.press("Enter");
}

test("the palette reaches a run, an agent, a document and an action by keys alone", async ({
  page,
  ada,
}) => {
  const { agentId } = await addAgent(ada, "Scout");
  const run = await outsideRun(ada, await personalProject(ada), "Deploy the site");
  const id = await openNew(page, ada, "Order the zeppelin.\n");
  await editor(page).focus();
  await look(page, "nothing like it");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(editor(page)).toBeFocused();

  await jump(page, "site depl", /^Deploy the site/);
  await expect(page).toHaveURL(run.path);
  await jump(page, "scou", /^Scout/);
  await expect(page).toHaveURL(`/agents/${agentId}`);
  await jump(page, "zeppelin", /^Plan\.md/);
  await expect(page).toHaveURL(`/documents/${id}`);

  await look(page, "new");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(active(page)).toHaveText("New agent");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await page.keyboard.type("Scribe\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Scribe");
  await expect(button(page, "Create agent")).toBeHidden();
});
