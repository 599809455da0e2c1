import type { Page } from "@playwright/test";
import { expect, pageOf, secondTab, test } from "../test-support/fixtures";
import { personalProject, projectWithGrace } from "../test-support/runs";
import {
  asksApproval,
  button,
  composer,
  fillCredentials,
  messages,
  region,
  say,
} from "../test-support/screens";
import type { TestUser } from "../test-support/server";

const conversations = (page: Page) => region(page, "My conversations").getByRole("listitem");
const stored = (page: Page) =>
  page.evaluate(() => Object.entries(sessionStorage).filter(([key]) => key.startsWith("crewroom")));

async function expectRuns(user: TestUser, count: number) {
  const { items } = await user.call<{ items: [] }>("GET", `${await personalProject(user)}/runs`);
  expect(items).toHaveLength(count);
}

/** The server takes the next such request, and the browser never hears. */
const loseAnswer = (page: Page, url: string) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

/** The login ends as the next run is asked for. Any sooner, and another request might notice first. */
const signOutAtSend = (page: Page) =>
  page.route(
    "**/runs",
    async (route) => {
      await page.context().clearCookies();
      const headers = { ...route.request().headers(), cookie: "" };
      await route.fulfill({ response: await route.fetch({ headers }) });
    },
    { times: 1 },
  );

test("a chat is listed live, until its project is lost", async ({
  browser,
  server,
  ada,
  model,
}) => {
  const { grace, id, project } = await projectWithGrace(server, ada, "contributor");
  const page = await pageOf(browser, server, grace);
  await page.goto(`/assistant?project=${id}`);
  await expect(page.getByLabel("Project", { exact: true })).toHaveValue(id);
  await page.goto("/sessions");
  await expect(region(page, "My conversations")).toContainText("No conversations yet");
  await page.getByRole("link", { name: "New session" }).click();
  await expect(page).toHaveURL("/assistant");
  await page.getByLabel("Project", { exact: true }).selectOption("Launch");
  await say(page, "Plan the launch");
  await expect(messages(page)).toContainText("Plan the launch");

  await page.getByRole("link", { name: "Sessions" }).click();
  await expect(conversations(page)).toHaveText([/^Plan the launchWorking · Launch/]);
  await model.script(asksApproval("Book the hall"));
  await expect(conversations(page)).toContainText(["Waiting"]);
  await page.getByRole("link", { name: "Open", exact: true }).click();
  await expect(messages(page)).toContainText("Book the hall");
  await page.goBack();
  await expect(conversations(page)).toContainText(["Waiting"]);

  await ada.call("DELETE", `${project}/members/${grace.id}`);
  await expect(conversations(page)).toHaveText([/^Unavailable/]);
  await expect(page.getByText(/launch/i)).toHaveCount(0);
});

test("a send that is repeated after a lost answer takes effect once", async ({
  page,
  ada,
  model,
}) => {
  await model.script({ text: "First reply." }, { text: "Second reply." });
  await page.goto("/overview");
  await loseAnswer(page, "**/runs");
  await say(page, "Plan the week");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await button(page, "Send").dblclick();
  await expect(messages(page)).toContainText("First reply.");
  await expectRuns(ada, 1);
  await expect.poll(() => stored(page)).toEqual([]);

  await loseAnswer(page, "**/messages");
  await say(page, "And the next");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await button(page, "Send").click();
  await expect(composer(page)).toBeEmpty();
  await page.reload();
  await expect(messages(page)).toContainText(/Plan the week.*First reply.*the next.*Second reply/);
  await expect(messages(page).getByText("And the next")).toHaveCount(1);
});

test("a draft that is edited after a lost answer leaves no unstarted run", async ({
  page,
  ada,
  model,
}) => {
  await model.script({ text: "Planned." });
  await page.goto("/sessions");
  await loseAnswer(page, "**/runs");
  await say(page, "Plan the week");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await say(page, "Plan the month");
  await expect(messages(page)).toContainText("Planned.");
  await page.goto(`${await personalProject(ada)}/flow`);
  await expect(region(page, "Open").getByRole("link")).toHaveText(["Plan the month"]);
  await expect(region(page, "Done")).toContainText(/Cancelled.*Plan the week/);
});

test("a start that a reload interrupts at any step resumes, as one run", async ({
  page,
  ada,
  model,
}) => {
  await page.goto("/sessions");
  for (const [index, step] of ["**/runs", "**/conversations", "**/start"].entries()) {
    await model.script({ text: "Done." });
    await expect(conversations(page)).toHaveCount(index);
    const reached = new Promise<void>((resolve) => {
      // Only the run's creation gets through, and none of the three is ever answered.
      void page.route(step, (route) => resolve(index ? undefined : route.fetch().then(() => {})), {
        times: 1,
      });
    });
    await say(page, `Secret plan ${index}`);
    await reached;
    expect(await stored(page)).toEqual([[expect.any(String), expect.not.stringMatching("Secret")]]);
    await page.reload();
    await model.requests(index + 1);
    await expect(conversations(page).first()).toContainText(`Secret plan ${index}`);
    await expect.poll(() => stored(page)).toEqual([]);
    await expectRuns(ada, index + 1);
  }
});

test("a failed start offers Retry start, and Start in other tabs", async ({ page, model }) => {
  await model.script({ text: "Started at last." });
  await page.goto("/sessions");
  await page.route("**/start", (route) => route.abort(), { times: 1 });
  await say(page, "Plan the week");
  await expect(button(page, "Retry start")).toBeVisible();

  const other = await secondTab(page);
  await expect(conversations(other)).toContainText(["Not started"]);
  await button(other, "Start").click();
  await expect(conversations(page)).not.toContainText(["Not started"]);
  await button(page, "Retry start").click();
  await expect(messages(page)).toContainText("Started at last.");
  expect(await model.requests()).toHaveLength(1);
});

test("a sign-in before or after the run is created loses nothing", async ({ page, ada, model }) => {
  await model.script({ text: "Done." });
  await page.goto("/sessions");
  await expect(region(page, "My conversations")).toContainText("No conversations yet");
  await composer(page).fill("Plan the week");
  await signOutAtSend(page);
  await button(page, "Send").click();
  await fillCredentials(page, "Ada");
  await expect(composer(page)).toHaveValue("Plan the week");

  await page.route("**/runs", async (route) => {
    const response = await route.fetch();
    await page.context().clearCookies();
    await route.fulfill({ response });
  });
  await button(page, "Send").click();
  await fillCredentials(page, "Ada");
  await model.requests(1);
  await expect(conversations(page)).toContainText(["Plan the week"]);
  await expectRuns(ada, 1);
});

test("a lost answer and then a sign-in still end in one run", async ({ page, ada, model }) => {
  await model.script({ text: "Done at last." });
  await page.goto("/sessions");
  await expect(region(page, "My conversations")).toContainText("No conversations yet");
  await loseAnswer(page, "**/runs");
  await say(page, "Plan the week");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await signOutAtSend(page);
  await button(page, "Send").click();
  await fillCredentials(page, "Ada");
  await expect(composer(page)).toHaveValue("Plan the week");
  await expect(region(page, "My conversations")).toContainText("No conversations yet");
  await button(page, "Send").click();
  await expect(messages(page)).toContainText("Done at last.");
  await expectRuns(ada, 1);
});
