import {
  addAgent,
  chips,
  chooseFromAgentMenu,
  openAgent,
  tab,
  type Agent,
} from "../test-support/agents";
import { expect, pageOf, test } from "../test-support/fixtures";
import { button, editor, messages, region, say, usesDocument } from "../test-support/screens";

test("New agent leads to a chat in which the agent configures itself", async ({
  page,
  ada,
  model,
}) => {
  await page.goto("/agents");
  await button(page, "New agent").press("Enter");
  await page.getByRole("textbox", { name: "Name" }).press("Escape");
  await expect(button(page, "New agent")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: "Name" }).fill("Meeting prep");
  await page.keyboard.press("Enter");

  await expect(tab(page, "Config")).toHaveAttribute("aria-current", "page");
  await expect(editor(page)).toBeEditable();
  await expect(chips(page)).toHaveText(["Meeting prep"]);
  await expect(chips(page).getByRole("button")).toHaveCount(0);

  const { agentId, documentId: id } = await ada.call<Agent>("GET", new URL(page.url()).pathname);
  const markdown =
    "---\nname: Meeting prep\ndescription: Writes briefs\n---\n\nKeep to one page.\n";
  await model.script(
    usesDocument({ action: "read", id }),
    usesDocument({ action: "write", id, markdown }),
    { calls: [{ name: "remember", arguments: { kind: "preference", text: "No jargon." } }] },
    { text: `Done: see [Settings](/agents/${agentId}?tab=config#settings).` },
  );
  await say(page, "Write a brief before each meeting.");
  await expect(editor(page)).toContainText("Keep to one page.");
  await expect(messages(page)).toContainText("Remembered “No jargon.”");

  await tab(page, "Memory").click();
  const preferences = page.getByRole("listitem").filter({ hasText: "preferences.md" });
  await expect(preferences).toContainText(/\d+ characters/);
  await tab(page, "Runs").click();
  await expect(region(page, "Runs").getByRole("listitem")).toHaveCount(1);

  await messages(page).getByRole("link", { name: "Settings" }).click();
  await expect(page.getByRole("textbox", { name: "Description" })).toHaveValue("Writes briefs");
  expect(page.context().pages()).toHaveLength(1);

  await page.getByRole("link", { name: "Agents" }).click();
  await expect(region(page, "Core")).toContainText(/Meeting prep.*Writes briefs1 run in 7 days/);
});

test("several files are imported at once, each into its folder", async ({ page }) => {
  await page.goto("/agents");
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Import").click();
  const file = (name: string, buffer: Buffer) => ({ name, mimeType: "text/markdown", buffer });
  await (
    await chooser
  ).setFiles([
    file("scout.md", Buffer.from("---\nname: Scout\navatar: 🦊\nfolder: background\n---\nLook.\n")),
    file("plain.md", Buffer.from("No header here.\n")),
    file("binary.md", Buffer.from([0xff, 0x00, 0xc3])),
  ]);
  await expect(page.getByRole("dialog")).toContainText(/Imported 2 of 3 files.*binary\.md/);
  await button(page, "Done").click();
  await expect(region(page, "Background")).toContainText("🦊Scout");
  await expect(region(page, "Core")).toContainText("plain");

  await region(page, "Core").getByRole("link").click();
  await button(page, "Agent menu").press("Enter");
  await page.getByRole("menuitem", { name: "Folder" }).press("ArrowRight");
  await expect(page.getByRole("menuitemradio", { name: "Core" })).toBeFocused();
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("link", { name: "Agents" }).click();
  await expect(region(page, "In conversation")).toContainText("plain");
});

test("a published agent is edited only by its editors, and anyone can copy it", async ({
  page,
  browser,
  server,
  ada,
}) => {
  const grace = await server.addUser("Grace");
  const agent = await addAgent(ada, "Scout");
  const theirs = await pageOf(browser, server, grace);
  await openAgent(theirs, agent);
  await expect(theirs.getByText("This agent is not here")).toBeVisible();

  await openAgent(page, agent);
  for (const folder of ["playbooks", "default", "subagents"]) await button(page, folder).click();
  await expect(region(page, "My files")).toContainText(/scout/i);
  await chooseFromAgentMenu(page, "Publish");
  await button(page, "Publish").click();
  await expect(page).not.toHaveURL(new RegExp(agent.agentId));
  await expect(region(page, "My files")).not.toContainText(/scout/i);

  await theirs.goto(`${page.url()}#settings`);
  const description = theirs.getByRole("textbox", { name: "Description" });
  await expect(description).toBeDisabled();
  await chooseFromAgentMenu(page, "Editors");
  await page.getByPlaceholder("Add a member").fill("Gr");
  await page.getByRole("option", { name: "Grace" }).click();
  await button(page, "Save").click();
  await expect(description).toBeEnabled();
  await expect(editor(theirs)).toHaveAttribute("contenteditable", "true");

  await chooseFromAgentMenu(theirs, "Duplicate");
  await expect(theirs.getByRole("heading", { level: 1 })).toHaveText("Scout copy");
  await chooseFromAgentMenu(theirs, "Delete");
  await button(theirs, "Move to trash").click();
  await expect(region(theirs, "Core").getByRole("listitem")).toHaveText([/ScoutOrganisation/]);
});
