import { addAgent, openAgent } from "../test-support/agents";
import { expect, test } from "../test-support/fixtures";
import { button, editor, messages, region, say, usesDocument } from "../test-support/screens";

test("an agent's document opens as a form, which changes only the keys that are edited", async ({
  page,
  ada,
  unconnectedModel,
}) => {
  await ada.call("POST", "/models", { api: "openai", url: unconnectedModel.url, name: "scripted" });
  const keys = ["# Ours.", "model: sonnet", "zone:   north", "area: [a,  b]"];
  const agent = await addAgent(ada, "Scout", ...keys);
  const before = await ada.markdown(agent.documentId);
  await page.goto(`/documents/${agent.documentId}`);
  await page.getByRole("button", { name: /^Settings/ }).click();
  const settings = region(page, "Settings");
  await expect(settings).toContainText("Uses scripted, the default, as no model or alias");
  const custom = settings.getByRole("group", { name: "Custom metadata" });
  await expect(custom.getByRole("term")).toHaveText(["zone", "area"]);

  await settings.getByLabel("When to use").fill("For: maps");
  await settings.getByText("Captured").click();
  const added = /^(when_to_use: .For: maps.|memory_enabled: true|memory_inject: false)\n/gm;
  const saved = () => ada.markdown(agent.documentId);
  await expect.poll(async () => (await saved()).match(added)?.length).toBe(3);
  expect((await saved()).replace(added, "")).toBe(before);

  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Set an alias").click();
  await page.getByRole("combobox", { name: "Alias" }).fill("sonnet");
  await page.keyboard.press("Enter");
  await expect(region(page, "Aliases")).toContainText("sonnetUses scripted");
  await page.goBack();
  await button(page, "Show Markdown").click();
  await expect(region(page, "Instructions").getByRole("textbox")).toHaveValue(await saved());
  await page.getByRole("button", { name: /^Settings/ }).click();
  await expect(settings).toContainText("Uses scripted, through the alias “sonnet”");
  await button(page, "History").click();
  await expect(page.getByRole("dialog", { name: "History" })).toContainText("Ada");
});

test("a broken header names its line, and locks the form until it is mended", async ({
  page,
  ada,
}) => {
  await openAgent(page, await addAgent(ada, "Scout"), "?tab=config#settings");
  await expect(editor(page)).toHaveText("Be brief.", { useInnerText: true });
  await expect(page.getByText("Custom metadata")).toBeHidden();
  await page.getByRole("button", { name: /^Properties/ }).click();
  const header = page.getByRole("textbox", { name: "Properties as YAML" });
  await header.press("Control+End");
  await page.keyboard.insertText("\nfiles: [unclosed");
  await expect(page.getByRole("alert").filter({ hasText: /^Line \d+ / })).toBeVisible();
  await expect(page.getByLabel("When to use")).toBeDisabled();
  await page.keyboard.type("]");
  await expect(page.getByLabel("When to use")).toBeEnabled();
});

test("grants keep inherit and nothing apart, and wider ones wait for Apply", async ({
  page,
  ada,
}) => {
  const agent = await addAgent(ada, "Scout");
  const grants = async () =>
    (await ada.call<{ grants: object }>("GET", `/agents/${agent.agentId}`)).grants;
  await openAgent(page, agent, "?tab=config#connections");
  const boards = page.getByRole("form", { name: "Boards" });
  await boards.getByText("Nothing").click();
  await button(page, "Save").click();
  await expect(button(page, "Save")).toBeHidden();
  const files = page.getByRole("form", { name: "Files" });
  await files.getByText("Only these").click();
  await files.getByRole("combobox", { name: "Folder or document" }).fill("user/maps");
  await files.getByLabel("Access", { exact: true }).selectOption("Write");
  await button(page, "Save").click();
  const granted = {
    files: [{ target: "user/maps", access: "write" }],
    boards: [],
    mcpServers: null,
  };
  await expect.poll(grants).toEqual(granted);

  await page.getByRole("button", { name: /^Properties/ }).click();
  await page.getByRole("textbox", { name: "Properties as YAML" }).fill("name: Scout\nboards: []");
  const pending = region(page, "Connections").getByRole("status");
  await expect(pending).toContainText("Files: all that the member can reach");
  expect(await grants()).toEqual(granted);
  await button(page, "Apply").click();
  await expect(pending).toBeHidden();
  expect(await grants()).toEqual({ ...granted, files: null });
});

test("a standing approval is listed, and revoked", async ({ page, ada, model }) => {
  await openAgent(page, await addAgent(ada, "Scout"), "?tab=config#connections");
  await model.script(
    usesDocument({ action: "write", path: "organisation/maps/North", markdown: "Hills." }),
    { text: "Written." },
  );
  await say(page, "Map the north.");
  await button(page, "Always approve").click();
  await expect(messages(page)).toContainText("Written.");
  const approvals = page.getByRole("group", { name: "Standing approvals" }).getByRole("listitem");
  await expect(approvals).toContainText("Organisation / maps");
  await approvals.getByRole("button", { name: "Revoke" }).click();
  await button(page, "Revoke").click();
  await expect(approvals).toHaveCount(0);
});

test("a draft of the Markdown outlives the agent's deletion", async ({ page, ada }) => {
  const agent = await addAgent(ada, "Scout");
  await openAgent(page, agent, "?tab=config");
  await button(page, "Show Markdown").click();
  const source = region(page, "Instructions").getByRole("textbox");
  await expect(source).toHaveValue(/Be brief/);
  await source.fill("Not saved yet.");
  await ada.call("DELETE", `/agents/${agent.agentId}`);
  await expect(button(page, "Agent menu")).toBeHidden();
  await expect(page.getByText("This document was deleted")).toBeVisible();
  await expect(source).toHaveValue("Not saved yet.");
});

test("a link lands on its section, and one to no agent says so", async ({ page, ada }) => {
  const agent = await addAgent(ada, "Scout");
  await page.setViewportSize({ width: 1280, height: 400 });
  await openAgent(page, agent, "?tab=config#sources");
  await expect(region(page, "Sources")).toBeFocused();
  await expect(region(page, "Sources").getByRole("button", { expanded: true })).toBeInViewport();

  await openAgent(page, agent);
  await page.getByRole("link", { name: "playbook", exact: true }).click();
  await expect(page).toHaveURL(/tab=config#instructions$/);
  await expect(region(page, "Instructions")).toBeFocused();
  await expect(editor(page)).toBeInViewport();

  await ada.call("DELETE", `/agents/${agent.agentId}`);
  for (const agentId of ["no-such-agent", agent.agentId]) {
    await openAgent(page, { ...agent, agentId });
    await expect(page.getByText("This agent is not here")).toBeVisible();
  }
});
