import type { AgentSources } from "../src/api";
import { addAgent, openAgent } from "../test-support/agents";
import { menuItem, openDocument, typeAfter } from "../test-support/editor";
import { expect, secondTab, signIn, test } from "../test-support/fixtures";
import { projectWithGrace } from "../test-support/runs";
import { button, editor, region } from "../test-support/screens";

const PATH = "user/playbooks/sales/PLAYBOOK.md";

test("a typed mistake shows at its line, and changes wait for Apply", async ({ page, ada }) => {
  const agent = await addAgent(ada, "Scout");
  const block = `## When: before-meeting 30\n\nBe ready.\n\n[Old name](agent:${agent.documentId})\n`;
  const { id } = await ada.createDocument(PATH, `Be kind.\n\n${block}`);
  const inForce = async () => {
    const { sources } = await ada.call<AgentSources>("GET", `/agents/${agent.agentId}/sources`);
    return sources.map(({ trigger }) => trigger);
  };
  await openDocument(page, id);
  await expect(button(page, "1 trigger in force")).toBeVisible();
  await expect(editor(page).locator("[data-name]")).toHaveAttribute("data-name", "Scout");

  await typeAfter(page, "before-meeting 30", "x");
  const mistake = editor(page).locator("h2 + [role=note]");
  await expect(mistake).toContainText("Line 3:");
  expect(await inForce()).toEqual([{ type: "before-meeting", minutes: 30 }]);
  const config = await secondTab(page);
  await openAgent(config, agent, "?tab=config#sources");
  await expect(region(config, "Sources")).toContainText("Line 3 of the playbook");
  await config.close();

  await page.keyboard.press("Backspace");
  await page.keyboard.type("0");
  await expect(mistake).toBeHidden();
  await expect(button(page, "Apply")).toBeVisible();
  await button(page, "1 trigger in force").click();
  await expect(region(page, "Triggers")).toContainText("30 minutes");
  await page.keyboard.press("Escape");
  await button(page, "Apply").click();
  await expect(page.getByRole("status").filter({ hasText: "Runs as Ada" })).toBeVisible();
  expect(await inForce()).toEqual([{ type: "before-meeting", minutes: 300 }]);
});

test("stages, triggers and agents come from menus", async ({ page, ada }) => {
  const agent = await addAgent(ada, "Scout");
  const { id } = await ada.createDocument(PATH, "Be kind.\n");
  await openDocument(page, id);

  await button(page, "Insert a stage").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Discovery");
  await page.keyboard.press("Enter");
  await button(page, "Insert a trigger").click();
  await menuItem(page, "On a schedule").click();
  await page.getByRole("combobox", { name: "Repeats" }).selectOption("Every hour");
  await button(page, "Insert").click();
  await expect(editor(page)).toBeFocused();
  await expect(editor(page).getByRole("note")).toContainText("names no agent");
  await page.keyboard.type("Look around.");
  await button(page, "Insert an agent").click();
  await menuItem(page, "Scout").click();
  await expect(editor(page).getByRole("note")).toBeHidden();
  await button(page, "Apply").click();
  await expect(button(page, "1 trigger in force")).toBeVisible();

  expect(await ada.call("GET", `/agents/${agent.agentId}/sources`)).toMatchObject({
    sources: [{ stage: "Discovery", trigger: { type: "cron", schedule: "0 * * * *" } }],
    mistakes: [],
  });
  await ada.call("DELETE", `/agents/${agent.agentId}`);
  await expect(editor(page).locator("p:has([data-missing]) + [role=note]")).toBeVisible();
});

test("a playbook whose member loses its project pauses, and the bell leads to it", async ({
  page,
  server,
  ada,
}) => {
  const { id, project, grace } = await projectWithGrace(server, ada, "contributor");
  const agent = await addAgent(grace, "Scout");
  const block = `## When: webhook lead\n\n[Scout](agent:${agent.documentId})\n`;
  await grace.createDocument(PATH, `---\nproject: ${id}\n---\n\n${block}`);
  await signIn(page, server, grace);
  await page.goto("/overview");

  await ada.call("DELETE", `${project}/members/${grace.id}`);
  await expect(region(page, "Needs you")).toContainText("Playbook paused");
  await region(page, "Needs you").getByRole("link").click();
  await expect(page.getByRole("alert")).toContainText("This playbook is paused.");
  await expect(button(page, "1 trigger paused")).toBeVisible();
});
