import { expect, pageOf, test } from "../test-support/fixtures";
import { outsideRun, personalProject, projectWithGrace } from "../test-support/runs";
import { button, composer, expectWaiting, messages, region, say } from "../test-support/screens";

test("a run is started, counts its usage, is marked done and reopens", async ({
  page,
  ada,
  model,
}) => {
  await model.script({ text: "First reply." }, { text: "Second reply." });
  const project = await personalProject(ada);
  await ada.call("POST", `${project}/runs`, { firstMessage: "Plan the week" });
  await page.goto(`${project}/flow`);
  await expect(region(page, "Open")).toContainText("Not started");
  await region(page, "Open").getByRole("link").click();

  await button(page, "Start").click();
  await expect(messages(page)).toContainText("First reply.");
  await expect(region(page, "Usage")).toContainText("Input12 tokensOutput7 tokens");
  await button(page, "Mark done").click();
  await expect(page.getByText("Done", { exact: true })).toBeVisible();

  await say(page, "One more thing");
  await expect(region(page, "Threads").getByRole("link")).toHaveText("Coordinator38 tokens");
  await expect(button(page, "Mark done")).toBeVisible();
});

test("an outside agent's gates sit among its messages, and expire", async ({ page, ada }) => {
  const run = await outsideRun(ada, await personalProject(ada), "Release 1.4");
  await page.goto(run.path);
  await run.say("The build passed.");
  await run.ask("Deploy to staging?", { expiresInSeconds: 3600 });
  await expect(page.getByRole("group", { name: "Approval" })).toContainText("Expires in 59");
  await expect(page.getByText("No model is connected")).toBeHidden();
  await button(page, "Approve").click();
  await expect(messages(page)).toContainText("Approved by Ada");

  await run.say("Staging is up.");
  await run.ask("Deploy to production?", { expiresInSeconds: 1 });
  await expect(messages(page)).toContainText(
    /build passed.*Approved by Ada.*to staging.*Staging is up.*Expired.*to production/,
  );
  await expectWaiting(page, 0);

  await run.fail("Nobody approved the release.");
  await expect(page.getByRole("note")).toHaveText("Failed: Nobody approved the release.");
  await expect(composer(page)).toBeHidden();
});

test("a long thread reads back, and a linked message says why it is missing", async ({
  page,
  ada,
}) => {
  const run = await outsideRun(ada, await personalProject(ada), "The very first");
  await Promise.all(Array.from({ length: 105 }, (_, step) => run.say(`Step ${step}`)));
  await page.goto(run.path);
  await page.route("**/earlier?*", (route) => route.abort(), { times: 1 });
  await button(page, "Show earlier messages").click();
  await expect(messages(page)).not.toContainText("The very first");
  await button(page, "Retry").click();
  await expect(messages(page)).toContainText("The very first");
  await expect(messages(page).getByText(/^Step/)).toHaveCount(105);

  const linked = region(page, "Linked message");
  await page.route("**/messages/*", (route) => route.abort(), { times: 1 });
  await messages(page).getByRole("link").first().click();
  await expect(linked).toContainText("Could not load this message.");
  await button(page, "Retry").click();
  await expect(linked).toContainText("The very first");

  await page.goto(`${run.path}?message=${crypto.randomUUID()}`);
  await expect(linked).toContainText("Not found");
});

test("a member who is removed sees no more of the run", async ({ browser, server, ada }) => {
  const { grace, project } = await projectWithGrace(server, ada, "contributor");
  const run = await outsideRun(ada, project, "Secret launch date", { visibility: "project" });
  const page = await pageOf(browser, server, grace);
  await page.goto(run.path);
  await messages(page).getByRole("link").click();
  await expect(region(page, "Linked message")).toContainText("Secret launch date");

  await ada.call("DELETE", `${project}/members/${grace.id}`);
  await expect(
    page.getByText("You can no longer read this run. Messages are hidden."),
  ).toBeVisible();
  await expect(page.getByText("Secret launch date")).toHaveCount(0);
});

test("Flow pages a long column, and a card from a later page moves live", async ({ page, ada }) => {
  const project = await personalProject(ada);
  const oldest = await outsideRun(ada, project, "The oldest");
  await Promise.all(Array.from({ length: 104 }, (_, n) => outsideRun(ada, project, `Job ${n}`)));
  await page.goto(`${project}/flow`);
  const working = region(page, "Working");
  await expect(working.getByRole("heading")).toHaveText("Working 100+");

  await button(page, "Show more").click();
  await expect(working.getByRole("listitem")).toHaveCount(100);
  await button(page, "Show more").click();
  await expect(working.getByRole("listitem")).toHaveCount(105);
  await expect(working.getByRole("listitem").last()).toContainText("The oldest");
  await expect(button(page, "Show more")).toBeHidden();

  await oldest.complete();
  await expect(region(page, "Done")).toContainText("The oldest");
  await expect(working.getByRole("heading")).toHaveText("Working 104");
});
