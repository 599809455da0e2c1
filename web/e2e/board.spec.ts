import type { Page } from "@playwright/test";
import { addAgent } from "../test-support/agents";
import { expect, pageOf, secondTab, test } from "../test-support/fixtures";
import { personalProject, projectWithGrace } from "../test-support/runs";
import { button, expectWaiting, messages, region, say, startRun } from "../test-support/screens";

const card = (page: Page, title: string) => page.getByRole("link", { name: title, exact: true });
const cards = (page: Page, column: string) => region(page, column).locator("li > a");

async function choose(page: Page, title: string, action: string) {
  await button(page, `Actions for ${title}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a task is added, ticked, edited and deleted, while a viewer watches", async ({
  page,
  browser,
  server,
  ada,
}) => {
  const { grace, project } = await projectWithGrace(server, ada, "viewer");
  const viewer = await pageOf(browser, server, grace);
  await Promise.all([page, viewer].map((tab) => tab.goto(`${project}/board`)));
  await button(page, "New task").click();
  await page.getByLabel("Title").fill("Write the post");
  await page.getByRole("textbox", { name: "Subtasks" }).fill("Draft\n\nProofread\n");
  await button(page, "Add task").click();
  await page.getByRole("checkbox", { name: "Draft" }).click();
  await expect(region(viewer, "To do")).toContainText("1/2");
  await expect(viewer.getByRole("checkbox", { name: "Draft" })).toBeDisabled();
  await expect(viewer.getByRole("main").getByRole("button")).toHaveCount(0);

  await choose(page, "Write the post", "Edit");
  await page.getByLabel("Notes").fill("Keep it **short**.");
  await button(page, "Save").click();
  await card(page, "Write the post").click();
  await page.getByLabel("Add a subtask").fill("Publish");
  await page.keyboard.press("Enter");
  await choose(page, "Publish", "Move up");
  await card(viewer, "Write the post").click();
  await expect(viewer.getByRole("dialog")).toContainText("Keep it short.DraftPublishProofread");

  await page.keyboard.press("Escape");
  await choose(page, "Write the post", "Delete");
  await button(page, "Delete").click();
  await expect(viewer.getByText("This task is not on the Board now.")).toBeVisible();
});

test("cards move by dragging, by keyboard and by menu, in every tab", async ({ page, ada }) => {
  const project = await personalProject(ada);
  for (const title of ["A", "B", "C"]) await ada.call("POST", `${project}/tasks`, { title });
  await page.goto(`${project}/board`);
  const other = await secondTab(page);
  await page.bringToFront();

  await card(page, "C").dragTo(card(page, "A"), { targetPosition: { x: 20, y: 2 } });
  await expect(cards(other, "To do")).toHaveText(["C", "A", "B"]);
  await card(page, "B").dragTo(region(page, "Doing"));
  await expect(cards(page, "Doing")).toHaveText(["B"]);

  await card(page, "C").press("Shift+ArrowRight");
  await expect(cards(page, "Doing")).toHaveText(["B", "C"]);
  await expect(card(page, "C")).toBeFocused();
  await page.keyboard.press("Shift+ArrowUp");
  await expect(cards(other, "Doing")).toHaveText(["C", "B"]);

  await choose(page, "A", "Move to Done");
  await expect(cards(other, "Done")).toHaveText(["A"]);
  await choose(page, "A", "Edit");
  await expect(page.getByLabel("Title")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Actions for A")).toBeFocused();
});

test("a long column folds, but shows a task that arrives at its end", async ({ page, ada }) => {
  const project = await personalProject(ada);
  const add = (title: string) => ada.call("POST", `${project}/tasks`, { title });
  await Promise.all(Array.from({ length: 55 }, (_, n) => add(`Task ${n}`)));
  await page.goto(`${project}/board`);
  await expect(cards(page, "To do")).toHaveCount(50);
  await add("The newest");
  await expect(cards(page, "To do").last()).toHaveText("The newest");
  await button(page, "Show more").click();
  await expect(cards(page, "To do")).toHaveCount(56);
});

test("an agent's tasks are approved, and lead from Flow to the Board", async ({
  page,
  server,
  ada,
  model,
}) => {
  const { project } = await projectWithGrace(server, ada, "contributor");
  const tasks = [{ title: "Book the venue", subtasks: ["Shortlist", "Sign"] }];
  await model.script(
    { calls: [{ name: "create_tasks", arguments: { tasks, project: "Launch" } }] },
    { text: "Ok." },
  );
  const { run } = await startRun(ada, "Plan the party");
  await page.goto(run);
  await expect(page.getByRole("group", { name: "Approval" })).toContainText("Board of Launch");
  await button(page, "Approve once").click();
  await expect(messages(page)).toContainText("Ok.");

  await page.goto(`${project}/flow`);
  await expectWaiting(page, 1);
  await expect(region(page, "Needs attention")).toContainText("2 subtasks");
  await card(page, "Book the venue").click();
  await expect(page.getByRole("dialog").getByRole("checkbox")).toHaveCount(2);
  await page.keyboard.press("Escape");
  await choose(page, "Book the venue", "Move to Doing");
  await expectWaiting(page, 0);
});

test("a task is attached to a chat, and handed to an agent", async ({ page, ada, model }) => {
  const project = await personalProject(ada);
  await ada.call("POST", `${project}/tasks`, { title: "Book the venue", notes: "Forty guests." });
  await model.script({ text: "Try the old mill." }, { text: ["Booked", "."], holdAfter: 1 });
  await page.goto(`${project}/board`);
  await choose(page, "Book the venue", "Attach to a chat");
  await button(page, "Attach").click();
  await say(page, "Any ideas?");
  await expect(messages(page)).toContainText("Try the old mill.");
  expect(JSON.stringify((await model.requests(1))[0])).toContain("Forty guests.");
  await button(page, "Close").click();

  await choose(page, "Book the venue", "Hand to an agent");
  await page.getByLabel("Note for the agent").fill("Near the station.");
  await button(page, "Start run").click();
  await expect(region(page, "Doing")).toContainText("CoordinatorWorking");
  await model.requests(2);
  await model.release();
  await region(page, "In review").getByRole("link", { name: "Coordinator Done" }).click();
  await expect(messages(page)).toContainText(/Near the station.*Booked\./s);
});

test("a task can be handed to any enabled agent that its run may use", async ({ page, ada }) => {
  const { id } = await ada.call<{ id: string }>("POST", "/projects", { name: "Launch" });
  await ada.call("POST", `/projects/${id}/tasks`, { title: "Ship" });
  await addAgent(ada, "Off", "enabled: false");
  await addAgent(ada, "Quiet", "chat_enabled: false");
  await ada.call("POST", `/agents/${(await addAgent(ada, "Scout")).agentId}/publish`, {});
  await page.goto(`/projects/${id}/board`);
  await choose(page, "Ship", "Hand to an agent");
  const agents = page.getByRole("combobox", { name: "Agent", exact: true }).getByRole("option");
  await expect(agents).toHaveText(["Coordinator", "Quiet", "Scout"]);
  await page.getByLabel("Who can see it").selectOption("project");
  await expect(agents).toHaveText(["Coordinator", "Scout"]);
});
