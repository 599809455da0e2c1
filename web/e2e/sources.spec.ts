import { addAgent, openAgent } from "../test-support/agents";
import { expect, test } from "../test-support/fixtures";
import { button, region } from "../test-support/screens";

test("a trigger is added, changed and removed through the form", async ({ page, ada }) => {
  const agent = await addAgent(ada, "Scout");
  await openAgent(page, agent, "?tab=config#sources");
  const sources = region(page, "Sources");
  const reading = page.getByRole("status", { name: "Reading" });
  const schedule = page.getByRole("textbox", { name: "Schedule" });
  const playbook = async () => {
    const path = `/agents/${agent.agentId}`;
    const { playbook } = await ada.call<{ playbook: { documentId: string } }>("GET", path);
    return ada.markdown(playbook.documentId);
  };

  await button(page, "Add a trigger").click();
  await schedule.fill("0 25 * * *");
  await expect(reading).toHaveAttribute("data-wrong", "true");
  await schedule.fill("30 7 * * 1");
  await page.getByRole("combobox", { name: "Time zone" }).fill("Europe/Paris");
  await expect(reading).toContainText(/07:30.*Monday.*Europe\/Paris/);
  await expect(reading.getByRole("time")).toHaveCount(3);
  await page.getByRole("textbox", { name: "What to do then" }).fill("Look north.");
  await button(page, "Add trigger").click();
  await expect(sources.getByRole("listitem")).toContainText([/07:30.*Look north\..*Runs Scout/]);
  expect(await playbook()).toContain("When: cron `30 7 * * 1` Europe/Paris");

  await button(page, "Edit this trigger").click();
  await schedule.fill("45 8 * * 1");
  await button(page, "Save").click();
  await expect(sources.getByRole("listitem")).toContainText([/08:45.*Look north\./]);

  await button(page, "Remove this trigger").click();
  await button(page, "Remove").click();
  await expect(sources).toContainText("Nothing starts this agent by itself.");
  expect(await playbook()).not.toContain("When:");
});

test("a webhook's address and Run now both start a run", async ({ page, ada, model }) => {
  await openAgent(page, await addAgent(ada, "Scout"), "?tab=config#sources");
  await button(page, "Add a trigger").click();
  await page.getByRole("combobox", { name: "When" }).selectOption("A webhook is called");
  await page.getByRole("textbox", { name: "Name of the webhook" }).fill("lead");
  await button(page, "Add trigger").click();
  await button(page, "Webhook address").click();
  await button(page, "Make the address").click();
  const url = await page.getByRole("textbox", { name: "Address" }).inputValue();
  await button(page, "Done").click();

  await model.script({ text: "Noted." }, { text: "Noted again." });
  const fired = region(page, "Recently fired").getByRole("listitem");
  expect((await fetch(url, { method: "POST", body: "Initech called." })).status).toBe(202);
  await expect(fired).toContainText(["Ended"]);
  await button(page, "Run now").click();
  await expect(fired).toContainText(["Ended", "Ended"]);
  await fired.last().getByRole("link").click();
  await expect(page.getByRole("log")).toContainText("Noted.");
});

test("a starter agent arrives with its trigger and its templates", async ({ page }) => {
  await page.goto("/agents");
  const starters = region(page, "Starter agents").getByRole("listitem");
  await expect(starters).toHaveCount(3);
  await page.getByRole("button", { name: /^Add weekly.brief/i }).click();
  await expect(region(page, "Sources")).toContainText(/At \d\d:\d\d/);
  await page.getByRole("link", { name: "Files", exact: true }).click();
  await expect(region(page, "config").getByRole("link")).not.toHaveCount(0);
  await page.getByRole("link", { name: "Agents", exact: true }).click();
  await expect(starters).toHaveCount(2);
});
