import type { Locator, Page } from "@playwright/test";
import { addAgent } from "../test-support/agents";
import { openNew, saved } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { projectWithGrace } from "../test-support/runs";
import { button, composer, editor } from "../test-support/screens";

/** Opens a menu, walks down to an item and takes it. */
async function choose(page: Page, menu: Locator, name: string) {
  await menu.press("Enter");
  const item = page.getByRole("menuitem", { name, exact: true });
  await expect(page.getByRole("menu").filter({ has: item }).locator(":focus")).toBeAttached();
  for (let left = await page.getByRole("menuitem").count(); left > 0; left--) {
    await page.keyboard.press("ArrowDown");
    if (await item.evaluate((it) => it.matches(":focus"))) break;
  }
  await expect(item).toBeFocused();
  await page.keyboard.press("Enter");
}

async function escapeTo(page: Page, from: "menu" | "dialog", to: Locator) {
  await expect(page.locator(`[role=${from}]:focus-within`)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(to).toBeFocused();
  await expect(page.getByRole(from)).toBeHidden();
}

test("a dialog that a menu opened gives the keyboard back to that menu's button", async ({
  page,
  server,
  ada,
}) => {
  const { project } = await projectWithGrace(server, ada, "contributor");
  await ada.call("POST", `${project}/tasks`, { title: "Proofread" });
  await ada.createDocument("user/Notes/Plan.md", "");
  const { agentId } = await addAgent(ada, "Scout");
  const ways = {
    [`${project}/board`]: [
      ["Actions for Proofread", "Edit"],
      ["Actions for Proofread", "Delete"],
      ["Actions for Notes", "Move"],
      ["Actions for Notes", "Delete"],
    ],
    [`/agents/${agentId}`]: [["Agent menu", "Delete"]],
    "/settings/members": [["Manage Grace", "Deactivate"]],
  } satisfies Record<string, [menu: string, item: string][]>;

  for (const [path, pairs] of Object.entries(ways)) {
    await page.goto(path);
    for (const [menu, item] of pairs) {
      await choose(page, button(page, menu), item);
      await escapeTo(page, "dialog", button(page, menu));
    }
  }
  await page.keyboard.press("Enter");
  await escapeTo(page, "menu", button(page, "Manage Grace"));
});

test("the toolbar is reached from a list, where Tab indents, and leads back", async ({
  page,
  ada,
}) => {
  const id = await openNew(page, ada, "- [ ] Ship\n");
  await editor(page).press("Control+End");
  await page.keyboard.press("Alt+F10");
  await expect(button(page, "Text style")).toBeFocused();
  await page.keyboard.press("Enter");
  await escapeTo(page, "menu", button(page, "Text style"));
  await page.keyboard.press("ArrowLeft");
  await expect(button(page, "Table")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(editor(page)).toBeFocused();

  await page.keyboard.type(" ");
  for (const key of ["Alt+F10", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type("now");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  expect(await saved(page, ada, id)).toBe("- [x] Ship **now**\n");
});

test("after making an agent or adding a member, the keyboard is where the next step is", async ({
  page,
  server,
  ada,
}) => {
  const { project } = await projectWithGrace(server, ada, "contributor");
  await server.addUser("Linus");
  await page.goto(`${project}/flow`);
  await button(page, "Members").press("Enter");
  const adding = page.getByPlaceholder("Add a member");
  await adding.pressSequentially("Li");
  await expect(page.getByRole("option", { name: "Linus" })).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Role of Linus")).toBeVisible();
  await expect(adding).toBeFocused();
  await expect(adding).toHaveValue("");

  await page.goto("/agents");
  await button(page, "New agent").press("Enter");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await page.keyboard.type("Scout\n");
  await expect(composer(page)).toBeFocused();
});
