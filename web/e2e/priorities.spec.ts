import type { Page } from "@playwright/test";
import { expect, pageOf, secondTab, test } from "../test-support/fixtures";
import { addPriority, choice, links, press, priority } from "../test-support/priorities";
import { outsideRun, personalProject, projectWithGrace } from "../test-support/runs";
import { button, region, say } from "../test-support/screens";

const CHANGED = "This Priority changed. Review the current values and try again.";
const outcomes = (page: Page) => region(page, "Priorities").getByRole("heading", { level: 3 });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

test("a Priority is added, ticked, achieved and deleted, in every tab", async ({ page }) => {
  await page.goto("/overview");
  await button(page, "Hide").click();
  const other = await secondTab(page);
  await expect(region(other, "Priorities")).toContainText("No Priorities yet");
  await button(page, "Add Priority").click();
  await field(page, "Outcome").fill("Ship");
  await field(page, "Notes").fill("By Friday");
  await button(page, "Add").click();
  await expect(priority(other, "Ship")).toContainText(/Active.*By Friday/);

  // No answer comes until every click has been made.
  let answer = () => {};
  const clicked = new Promise<void>((resolve) => (answer = resolve));
  await page.route("**/priorities/*", (route) => clicked.then(() => route.continue()));
  for (const item of ["Test", "Tag", "Tweet"]) {
    await field(page, "Add a checklist item").fill(item);
    await page.keyboard.press("Enter");
  }
  await page.getByRole("checkbox", { name: "Test" }).check();
  await button(page, "Remove Tweet").click();
  answer();
  await expect(other.getByRole("checkbox", { name: "Test" })).toBeChecked();
  await expect(other.getByRole("group", { name: "Checklist" })).toHaveText("TestTag");

  await press(other, "Ship", "Edit");
  await choice(other, "State").selectOption("Achieved");
  await button(other, "Save").click();
  await expect(priority(page, "Ship")).toContainText("Achieved");
  await press(page, "Ship", "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(outcomes(other)).toHaveCount(0);
});

test("the later of two tabs keeps its text beside the current values", async ({ page, ada }) => {
  await addPriority(ada, "Ship");
  await page.goto("/overview");
  const other = await secondTab(page);
  await press(page, "Ship", "Edit");
  await field(page, "Notes").fill("Mine");
  await press(other, "Ship", "Edit");
  await field(other, "Notes").fill("Theirs");
  await button(other, "Save").click();
  await expect(page.getByText("Theirs")).toBeVisible();

  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toHaveText(CHANGED);
  await expect(field(page, "Notes")).toHaveValue("Mine");
  await expect(page.getByRole("group", { name: "Current values" })).toContainText("NotesTheirs");
  await button(page, "Save").click();
  await expect(priority(other, "Ship")).toContainText("Mine");
});

test("every quick checklist item that meets a conflict comes back", async ({ page, ada }) => {
  const ship = await addPriority(ada, "Ship");
  await page.goto("/overview");
  let answer = () => {};
  const typed = new Promise<void>((resolve) => (answer = resolve));
  await page.route("**/priorities/*", (route) => typed.then(() => route.continue()));
  for (const item of ["Test", "Tag"]) {
    await field(page, "Add a checklist item").fill(item);
    await page.keyboard.press("Enter");
  }
  const { revision } = await ada.call<{ revision: number }>("GET", ship);
  await ada.call("PATCH", ship, { expectedRevision: revision, notes: "Theirs" });
  answer();
  await expect(page.getByRole("alert")).toHaveText(CHANGED);
  for (const item of ["Test", "Tag"]) await button(page, `Add ${item} again`).click();
  await expect
    .poll(() => ada.call("GET", ship))
    .toMatchObject({ checklist: [{ text: "Test" }, { text: "Tag" }] });
});

test("buttons and dragging set the order, and a stale move is refused", async ({ page, ada }) => {
  for (const outcome of ["A", "B", "C"]) await addPriority(ada, outcome);
  await page.setViewportSize({ width: 1440, height: 1400 });
  await page.goto("/overview");
  const other = await secondTab(page);
  await press(page, "C", "Move up");
  await press(page, "A", "Move down");
  await expect(outcomes(other)).toHaveText(["C", "A", "B"]);
  const from = priority(page, "B").getByRole("heading");
  await from.dragTo(priority(page, "C"), { targetPosition: { x: 80, y: 4 } });
  await expect(outcomes(other)).toHaveText(["B", "C", "A"]);

  await page.route("**/order", async (route) => {
    await Promise.all([other.waitForResponse("**/order"), press(other, "B", "Move down")]);
    await route.continue();
  });
  await press(page, "A", "Move up");
  await expect(page.getByRole("alert")).toHaveText(
    "The order changed. Review the current order and try again.",
  );
  await expect(outcomes(page)).toHaveText(["C", "B", "A"]);
});

test("picked links show their state live, until their target or project goes", async ({
  browser,
  server,
  ada,
}) => {
  const { grace, project } = await projectWithGrace(server, ada, "contributor");
  const deploy = await outsideRun(ada, project, "Secret deploy", { visibility: "project" });
  const chat = await grace.call<{ projectId: string; runId: string; rootSessionId: string }>(
    "POST",
    `${await personalProject(grace)}/runs`,
    { firstMessage: "Draft the notes" },
  );
  await grace.call("POST", "/chief-of-staff/conversations", chat);
  await addPriority(grace, "Ship", { notes: "My own words" });
  const page = await pageOf(browser, server, grace);
  await page.goto("/overview");

  await press(page, "Ship", "Add link");
  await choice(page, "Run").selectOption("Draft the notes · Not started");
  await choice(page, "Project").selectOption("Launch");
  await expect(button(page, "Link run")).toBeDisabled();
  await choice(page, "Run").selectOption("Secret deploy · Working");
  await button(page, "Link run").click();
  await expect(links(page)).toHaveText(["Secret deployWorking"]);
  await press(page, "Ship", "Add link");
  await choice(page, "Kind").selectOption("Conversation");
  await choice(page, "Conversation").selectOption("Draft the notes · Not started");
  await button(page, "Link conversation").click();
  await expect(links(page)).toHaveCount(2);

  await deploy.complete();
  await expect(links(page)).toHaveText(["Secret deployDone", "Draft the notesNot started"]);
  await press(page, "Ship", "Add link");
  await choice(page, "Kind").selectOption("Conversation");
  await choice(page, "Conversation").selectOption("Draft the notes · Not started");
  await grace.call("DELETE", `/threads/${chat.rootSessionId}`);
  await expect(button(page, "Link conversation")).toBeDisabled();
  await choice(page, "Kind").selectOption("Run");
  await expect(choice(page, "Run")).toHaveText("No runs");
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
  await expect(links(page).last()).toHaveText("ConversationNot found");
  await ada.call("DELETE", `${project}/members/${grace.id}`);
  await expect(links(page).first()).toHaveText("RunUnavailable");
  await expect(page.getByText("Secret deploy")).toHaveCount(0);
  await expect(priority(page, "Ship")).toContainText("My own words");
  await button(page, "Remove link").first().click();
  await expect(links(page)).toHaveText(["ConversationNot found"]);
});

test("the coordinator's suggestions wait for the member's click", async ({ page, ada, model }) => {
  const ship = await addPriority(ada, "Ship");
  const suggest = (more: object) => ({
    name: "priorities",
    arguments: { action: "suggest", ...more },
  });
  const change = { priorityId: ship.split("/").at(-1), state: "achieved", checklist: ["Tag"] };
  await model.script({ calls: [suggest(change), suggest({ outcome: "Rest" })] }, { text: "So." });
  await page.goto("/overview");
  const overview = await secondTab(page);
  await say(page, "What needs me today?");
  const cards = page.getByRole("group", { name: "Suggestion" });
  await expect(cards).toHaveText([/Ship.*NowStateActive.*SuggestedStateAchieved/, /Rest/]);
  await expect(priority(overview, "Ship")).toContainText("Active");

  for (const card of await cards.all()) await card.getByRole("button", { name: "Apply" }).click();
  await expect(outcomes(overview)).toHaveText(["Ship", "Rest"]);
  await expect(priority(overview, "Ship")).toContainText(/Achieved.*Tag/);
  await page.reload();
  await expect(cards).toContainText(["Applied", "Applied"]);

  await press(overview, "Rest", "Delete");
  await overview.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await button(page, "Apply").click();
  await expect(cards).toContainText(["Applied", "Applied"]);
  await expect(outcomes(overview)).toHaveText(["Ship", "Rest"]);
});
