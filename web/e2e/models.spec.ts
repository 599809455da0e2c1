import { expect, pageOf, test } from "../test-support/fixtures";
import { button, messages, region, say } from "../test-support/screens";

test("with no model, the chat tells a member whom to ask", async ({ browser, server }) => {
  const page = await pageOf(browser, server, await server.addUser("Grace"));
  await page.goto("/overview");
  await expect(page.getByRole("note")).toContainText("Ask an admin to connect one");
  await expect(page.getByRole("link", { name: "Connect a model" })).toBeHidden();
});

test("an admin connects a model in Settings, and retries the turn that had none", async ({
  page,
  unconnectedModel: model,
}) => {
  await page.goto("/sessions");
  await say(page, "Is anyone there?");
  await expect(messages(page).getByRole("alert")).toContainText(/model/i);
  await page.getByRole("note").getByRole("link", { name: "Connect a model" }).click();

  await button(page, "Connect a model").click();
  await button(page, "llama.cpp").click();
  await page.getByLabel("Address").fill(model.url);
  await button(page, "List models").click();
  await page.getByRole("option").first().click();

  await model.script({ status: 401, message: "That key has expired" });
  await button(page, "Test").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("That key has expired");
  await model.script({ text: "I would rather talk." });
  await button(page, "Test").click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText(/tool/i);

  await page.getByLabel("Context size").fill("32000");
  await button(page, "Connect").click();
  await expect(region(page, "Models")).toContainText("32,000 tokens of context");
  await expect(region(page, "Models").getByRole("listitem")).toContainText("Default");

  await page.goBack();
  await model.script({ text: "I am now." });
  await button(page, "Retry").click();
  await expect(messages(page)).toContainText("I am now.");
  await expect(page.getByRole("note")).toBeHidden();
});
