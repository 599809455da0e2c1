import type { Page } from "@playwright/test";
import { expect, pageOf, secondTab, test } from "../test-support/fixtures";
import { personalProject, projectWithGrace } from "../test-support/runs";
import {
  asksApproval,
  bell,
  button,
  composer,
  expectWaiting,
  messages,
  region,
  say,
  startRun,
  usesDocument,
} from "../test-support/screens";

const PROMPT = "Send the invoice?";

async function openDecision(page: Page, flow: string) {
  await page.goto(flow);
  await region(page, "Needs input").getByRole("link").click();
  await expect(region(page, "Decision")).toContainText("Needs approval");
}

test("of two tabs racing on one gate, one wins and the other is told", async ({
  page,
  ada,
  model,
}) => {
  await model.script(asksApproval(PROMPT), { text: "Sent." });
  await openDecision(page, (await startRun(ada, "Bill the customer")).flow);
  const loser = await secondTab(page);
  const watcher = await secondTab(page);
  await expect(button(watcher, "Approve")).toBeVisible();

  // The loser has reread the gate, and its answer is on the way, when the winner's lands.
  await loser.route("**/reject", async (route) => {
    await button(page, "Approve").click();
    await expect(region(page, "Decision")).toContainText("Approved by Ada");
    await route.continue();
  });
  await button(loser, "Reject").click();

  await expect(region(loser, "Decision").getByRole("alert")).toHaveText(
    "This request changed since you opened it. Nothing was sent. Review it and try again.",
  );
  for (const tab of [loser, watcher]) {
    await expect(region(tab, "Decision")).toContainText("Approved by Ada");
    await expect(button(tab, "Reject")).toBeHidden();
    await expect(messages(tab)).toContainText("Sent.");
  }
  expect(await model.requests()).toHaveLength(2);
});

test("a dismissed gate leaves the bell in every tab, and stays on Flow", async ({
  page,
  ada,
  model,
}) => {
  await model.script(asksApproval(PROMPT));
  await page.goto((await startRun(ada, "Bill the customer")).flow);
  const other = await secondTab(page);
  await expectWaiting(other, 1);

  await bell(page).click();
  await button(page, "Dismiss").click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(bell(page)).toBeFocused();
  await expectWaiting(other, 0);
  await other.reload();
  await expect(region(other, "Needs input")).toContainText(PROMPT);
});

test("a held write is reviewed as a diff, and lands only once approved", async ({
  page,
  ada,
  model,
}) => {
  const { id } = await ada.createDocument(
    "organisation/Handbook",
    "Invoices are due in thirty days.\n",
  );
  const edit = (find: string, replace: string) =>
    usesDocument({ action: "edit", id, find, replace });
  await model.script(edit("thirty", "fourteen"), edit("Invoices", "Bills"), {
    text: "Both changed.",
  });
  await openDecision(page, (await startRun(ada, "Shorten our terms")).flow);

  await expect(region(page, "Decision").getByRole("deletion")).toHaveText("thirty");
  await expect(region(page, "Decision").getByRole("insertion")).toHaveText("fourteen");
  await expect(button(page, "Approve once")).toBeVisible();
  expect(await ada.markdown(id)).toContain("thirty");

  await button(page, "Approve for this chat").click();
  await expect(messages(page)).toContainText("Both changed.");
  expect(await ada.markdown(id)).toBe("Bills are due in fourteen days.\n");
});

test("an agent that is always approved in a folder stops asking there", async ({
  page,
  ada,
  model,
}) => {
  const { agentId } = await ada.call<{ agentId: string }>("POST", "/agents", { name: "Briefer" });
  const project = await personalProject(ada);
  async function writes(path: string) {
    await model.script(usesDocument({ action: "write", path, markdown: "Hello.\n" }), {
      text: "Written.",
    });
    const body = { firstMessage: "Write a brief", agentId };
    const { runId } = await ada.call<{ runId: string }>("POST", `${project}/runs`, body);
    await ada.call("POST", `${project}/runs/${runId}/start`);
    await page.goto(`${project}/runs/${runId}`);
  }
  await writes("organisation/briefs/Monday");
  await expect(messages(page)).toContainText("lets Briefer write in organisation/briefs/ without");
  await button(page, "Always approve").click();
  await expect(messages(page)).toContainText(/Approved by Ada, from now on.*Written/);

  await writes("organisation/briefs/Tuesday");
  await expect(messages(page)).toContainText("Written.");
  await expect(page.getByRole("group", { name: "Approval" })).toHaveCount(0);
});

test("the composer answers a pending question, on a phone", async ({ page, ada, model }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const question = { question: "Which currency?", options: ["Euro", "Dollar"] };
  await model.script({ calls: [{ name: "ask_user", arguments: question }] }, { text: "Noted." });
  await page.goto((await startRun(ada, "Bill the customer")).run);
  await expect(button(page, "Euro")).toBeInViewport();
  await expectWaiting(page, 1);

  await say(page, "Swiss francs");
  await expect(page.getByRole("group", { name: "Question" })).toContainText("Answered by Ada");
  await expect(composer(page)).toBeEmpty();
  expect(JSON.stringify((await model.requests(2))[1]?.messages.at(-1))).toContain("Swiss francs");
});

test("a viewer cannot answer until an owner raises their role", async ({
  page,
  browser,
  server,
  ada,
  model,
}) => {
  const { grace, id } = await projectWithGrace(server, ada, "viewer");
  await model.script(asksApproval(PROMPT));
  const viewer = await pageOf(browser, server, grace);
  await openDecision(viewer, (await startRun(ada, "Bill the customer", id)).flow);
  await expect(viewer.getByText("You are a viewer in this project.")).toBeVisible();
  await expect(button(viewer, "Approve")).toBeHidden();
  await expect(composer(viewer)).toBeHidden();

  await page.goto("/settings/projects");
  await button(page, "Members of Launch").click();
  await page.getByLabel("Role of Grace").selectOption("Contributor");
  await expect(button(viewer, "Approve")).toBeVisible();
  await expect(composer(viewer)).toBeVisible();

  await button(page, "Remove Grace").click();
  await button(page, "Remove").click();
  await expect(viewer.getByText("You can no longer read this run.")).toBeVisible();
});

test("Flow marks a run done, and cancelling one withdraws its gate", async ({
  page,
  ada,
  model,
}) => {
  await model.script({ text: "Hello." }, asksApproval(PROMPT));
  await page.goto((await startRun(ada, "Say hello")).flow);
  await region(page, "Open").getByRole("button", { name: "Actions for Say hello" }).click();
  await page.getByRole("menuitem", { name: "Mark done" }).click();

  await startRun(ada, "Bill the customer");
  await expectWaiting(page, 1);
  await button(page, "Actions for Bill the customer").click();
  await page.getByRole("menuitem", { name: "Cancel run" }).click();
  await button(page, "Cancel run").click();
  await expect(region(page, "Done").getByRole("listitem")).toHaveText([
    /^Cancelled.*Bill/,
    /^Done.*Say hello/,
  ]);
  await expectWaiting(page, 0);
});

test("a draft answers the question that it was begun for, and no other", async ({
  page,
  ada,
  model,
}) => {
  const asks = (question: string) => ({
    calls: [{ name: "ask_user", arguments: { question, options: ["Any"] } }],
  });
  await model.script(asks("Which currency?"), asks("Which date?"), { text: "Noted." });
  await page.goto((await startRun(ada, "Bill the customer")).run);
  const other = await secondTab(page);

  for (const next of ["Which date?", "Noted."]) {
    await expect(button(page, "Any")).toBeVisible();
    await composer(page).fill("");
    await composer(page).fill("Swiss francs");
    await button(other, "Any").click();
    await expect(messages(page)).toContainText(next);
    await composer(page).press("Enter");
    await expect(page.getByRole("alert")).toContainText("This request changed");
    await expect(composer(page)).toHaveValue("Swiss francs");
  }
  expect(JSON.stringify(await model.requests(3))).not.toContain("Swiss francs");

  await say(page, "Swiss francs");
  expect(JSON.stringify(await model.requests(4))).toContain("Swiss francs");
});
