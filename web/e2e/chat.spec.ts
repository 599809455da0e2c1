import { expect, secondTab, test } from "../test-support/fixtures";
import {
  button,
  composer,
  messages,
  remoteImage,
  say,
  usesDocument,
} from "../test-support/screens";

test.beforeEach(async ({ page, ada }) => {
  const { id } = await ada.createDocument("user/Plan", "The plan so far.\n");
  await page.goto(`/documents/${id}`);
});

test("a reply's HTML stays text, and its image waits for a click", async ({
  page,
  server,
  model,
}) => {
  const image = `${server.url}/logo.svg?chart`;
  const fetched: string[] = [];
  page.on("request", (request) => request.url() === image && fetched.push(image));
  await model.script({
    text: `**Bold** <img src="${image}"> [Run](javascript:void(0)) ![Chart](${image})`,
  });
  await say(page, "Show me");

  await expect(messages(page).getByRole("strong")).toHaveText("Bold");
  await expect(messages(page)).toContainText("<img src=");
  await expect(messages(page).getByRole("link", { name: "Run" })).toHaveCount(0);
  await expect(button(page, "Stop")).toBeHidden();
  expect(fetched).toEqual([]);
  await page.getByRole("button", { name: "Load image from" }).click();
  await expect(remoteImage(page, "Chart")).toHaveJSProperty("complete", true);
  expect(fetched).toEqual([image]);
});

test("a tab that joins mid-reply has its start, and Stop and New chat reach both", async ({
  page,
  model,
}) => {
  await model.script({ text: ["First half,", " second half."], holdAfter: 1 });
  await say(page, "Take your time");
  await expect(messages(page)).toContainText("First half,");
  const other = await secondTab(page);
  await expect(messages(other)).toContainText("First half,");

  await button(other, "Stop").click();
  await expect(messages(page)).toContainText("Stopped.");
  await expect(messages(page).getByText("First half,")).toHaveCount(1);
  await button(page, "New chat").click();
  await expect(other.getByText("Chat with the coordinator")).toBeVisible();
});

test("a message whose answer was lost is sent again, and arrives once", async ({ page, model }) => {
  await model.script({ text: "Heard you." });
  await page.route("**/messages", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await say(page, "Only once");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(composer(page)).toHaveValue("Only once");

  await button(page, "Send").click();
  await expect(composer(page)).toHaveValue("");
  await page.reload();
  await expect(messages(page)).toContainText("Heard you.");
  await expect(messages(page).getByText("Only once")).toHaveCount(1);
});

test("a reply nested too deeply to render is shown as text", async ({ page, model }) => {
  await model.script({ text: `${">".repeat(6000)} At the bottom` });
  await say(page, "Go deep");
  await expect(messages(page)).toContainText("At the bottom");
  await expect(composer(page)).toBeEditable();
});

for (const width of [1440, 390]) {
  test(`a draft outlives closing the chat, ${width} pixels wide`, async ({ page }) => {
    await button(page, "Close chat").click();
    await page.setViewportSize({ width, height: 800 });
    await page.reload();
    await button(page, "Open chat").click();
    await composer(page).fill("Half a thought");
    await button(page, "Close chat").click();
    await expect(composer(page)).toBeHidden();
    await button(page, "Open chat").click();
    await expect(composer(page)).toHaveValue("Half a thought");
  });
}

test("after a reload, opening a long tool call shows all of it", async ({ page, ada, model }) => {
  await ada.createDocument("user/Long", `${"Word ".repeat(1000)}finale\n`);
  await model.script(usesDocument({ action: "read", path: "user/Long" }), { text: "Read it." });
  await say(page, "Read the long one");
  await expect(messages(page)).toContainText("Read it.");

  await page.reload();
  await expect(messages(page)).toContainText("Word Word");
  await expect(messages(page)).not.toContainText("finale");
  await messages(page).getByText("Read Long").click();
  await expect(messages(page)).toContainText("finale");
});
