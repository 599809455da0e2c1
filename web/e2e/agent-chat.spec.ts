import type { Page } from "@playwright/test";
import { addAgent, chips, openAgent, tab } from "../test-support/agents";
import { menuItem } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { button, composer, messages, region, say } from "../test-support/screens";

const rail = (page: Page) => page.getByRole("navigation", { name: "Chats" }).getByRole("listitem");

async function mention(page: Page, typed: string, name: string) {
  await composer(page).pressSequentially(typed);
  await expect(page.getByRole("option", { selected: true })).toContainText(name);
  await page.keyboard.press("Enter");
}

test("opening an agent binds an empty chat, forks a used one and keeps its own", async ({
  page,
  ada,
  model,
}) => {
  await addAgent(ada, "Scout");
  await addAgent(ada, "Guide");
  await ada.createDocument("user/Map", "Hills.\n");
  const { id } = await ada.createDocument("user/Plan", "The plan.\n");
  const open = (name: RegExp) => region(page, "My files").getByRole("link", { name }).click();
  await page.goto(`/documents/${id}`);
  for (const folder of ["playbooks", "default", "subagents"]) await button(page, folder).click();

  await test.step("an empty chat binds in place, with what was attached to it", async () => {
    await mention(page, "@ma", "Map");
    await expect(chips(page)).toHaveText(["Plan", "Map"]);
    await open(/scout/i);
    await expect(chips(page)).toHaveText(["Scout", "Map"]);
    await model.script({ text: "Scout here." });
    await say(page, "Who is there?");
    await expect(messages(page)).toContainText("Scout here.");
  });

  await test.step("a used chat forks, and stays in the rail", async () => {
    await open(/guide/i);
    await expect(chips(page)).toHaveText(["Guide"]);
    await expect(messages(page)).toBeHidden();
    await button(page, "All chats").click();
    await rail(page).getByRole("button", { name: "Scout ·" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Scout");
  });

  await test.step("a bound chat stays, through tabs, other pages and a reload", async () => {
    await tab(page, "Memory").click();
    await open(/Plan/);
    await expect(chips(page)).toHaveText(["Plan"]);
    await open(/scout/i);
    await expect(messages(page)).toContainText("Scout here.");
    await page.reload();
    await expect(messages(page)).toContainText("Scout here.");
  });
});

test("an agent that refuses a chat leaves it general, until its chat is turned on", async ({
  page,
  ada,
}) => {
  await openAgent(
    page,
    await addAgent(ada, "Scout", "chat_enabled: false"),
    "?tab=config#settings",
  );
  await expect(page.getByRole("alert")).toContainText(/chat/i);
  await expect(page.getByText("Chat with the coordinator")).toBeVisible();
  await page.getByRole("switch", { name: "Chat" }).press("Space");
  await expect(page.getByText("Chat with Scout")).toBeVisible();
});

test("mentions reach the model, as the prompt view shows, until they are removed", async ({
  page,
  ada,
  model,
}) => {
  await addAgent(ada, "Night guide");
  await ada.createDocument("user/Map", "Hills to the north.\n");
  await openAgent(page, await addAgent(ada, "Scout"));
  await model.script({ text: "Seen." });
  await mention(page, "Ask @night g", "Night guide");
  await mention(page, "about @ma", "Map");
  await expect(composer(page)).toHaveValue("Ask @Night guide about @Map ");
  await page.keyboard.press("Enter");
  await expect(messages(page)).toContainText("Seen.");
  await expect(chips(page)).toHaveText(["Scout", "Night guide", "Map"]);
  const [request] = await model.requests(1);
  expect(JSON.stringify(request)).toContain("Hills to the north.");

  await button(page, "Remove Map").click();
  await expect(chips(page)).toHaveText(["Scout", "Night guide"]);
  await button(page, "Show the prompt").click();
  const prompt = page.getByRole("dialog", { name: "Prompt" });
  await expect(prompt).toContainText("Whole chat12 in, 7 out");
  await expect(prompt).not.toContainText("Hills to the north.");
  expect(await region(page, "System").locator("pre").textContent()).toBe(
    request?.messages[0]?.content,
  );
});

test("chats are searched, renamed and deleted", async ({ page, ada, model }) => {
  await openAgent(page, await addAgent(ada, "Scout"));
  for (const text of ["There are hills.", "There are lakes."]) {
    await model.script({ text });
    await say(page, "What is there?");
    await expect(messages(page)).toContainText(text);
    await button(page, "New chat").click();
    await expect(messages(page)).toBeHidden();
  }
  await page.getByRole("link", { name: "Chats" }).click();
  await expect(rail(page)).toHaveCount(2);
  await page.getByRole("searchbox").fill("hills");
  await expect(rail(page)).toHaveCount(1);

  await rail(page).getByRole("button", { name: "Actions" }).click();
  await menuItem(page, "Rename").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Terrain");
  await page.keyboard.press("Enter");
  await rail(page)
    .getByRole("button", { name: /^Terrain/ })
    .click();
  await expect(messages(page)).toContainText("There are hills.");

  await button(page, "Actions for Terrain").click();
  await menuItem(page, "Delete").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No chat matches")).toBeVisible();
  await expect(page.getByText("Choose a chat")).toBeVisible();
});
