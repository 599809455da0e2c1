import { addAgent, openAgent, tab } from "../test-support/agents";
import { expect, test } from "../test-support/fixtures";
import { allowHost, everything } from "../test-support/mcp";
import { button, messages, region, say } from "../test-support/screens";

test("an admin adds a server, and an agent is granted one tool and always allowed it", async ({
  page,
  ada,
  model,
}) => {
  const server = await everything();
  try {
    await page.goto("/settings/mcp");
    await button(page, "Add server").click();
    await page.getByLabel("Name").fill("everything");
    await page.getByLabel("Address").fill(server.url);
    await page.getByLabel("Headers").fill("Authorization: Bearer a:b");
    await button(page, "Add").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not an allowed host");
    await allowHost(ada, server.url);
    await button(page, "Add").click();
    await page.getByRole("button", { name: /^\d+ tools$/ }).click();
    await page.getByRole("switch", { name: "Always allow get-sum" }).press("Space");
    await page.keyboard.press("Escape");
    await expect(region(page, "MCP servers")).toContainText("1 always allowed");

    await openAgent(page, await addAgent(ada, "Scout"));
    await tab(page, "Config").click();
    await page.getByRole("button", { name: /^Connections/ }).click();
    const grants = page.getByRole("form", { name: "MCP servers" });
    await grants.getByText("Only these").click();
    await grants.getByLabel("Server or tool").first().fill("ech");
    await page.getByRole("option", { name: "everything/echo" }).click();
    await grants.getByRole("button", { name: "Save" }).click();
    await expect(grants.getByRole("button", { name: "Save" })).toBeHidden();

    const echo = { name: "everything__echo", arguments: { message: "Hello there" } };
    await model.script({ calls: [echo] }, { text: "It answered." });
    await say(page, "Say hello");
    await expect(page.getByRole("group", { name: "Approval", exact: true })).toContainText(
      "Hello there",
    );
    await button(page, "Always approve").click();
    await expect(messages(page)).toContainText("Used echo on everything");

    await button(page, "Revoke echo on everything").click();
    await button(page, "Revoke").click();
    await expect(page.getByRole("group", { name: "Standing approvals" })).toContainText("None.");
  } finally {
    await server.kill();
  }
});
