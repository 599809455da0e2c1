import { exec } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, dirname } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "../test-support/fixtures";
import { advanceClock, outsideRun, personalProject } from "../test-support/runs";
import { bell, button, expectWaiting, region } from "../test-support/screens";
import { BINARY } from "../test-support/server";

test("Overview's command blocks a script until the bell is answered, on a phone", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/overview");
  await button(page, "Create a token").click();
  const command = await page.getByLabel("Run this in a terminal").inputValue();
  await button(page, "Close").click();
  const env = { PATH: dirname(BINARY) + delimiter + process.env.PATH };

  for (const [choice, status] of [
    ["Approve", 0],
    ["Reject", 1],
  ] as const) {
    const exit = once(exec(command, { env }), "exit");
    await expectWaiting(page, 1);
    await bell(page).click();
    await page.getByRole("dialog").getByRole("link", { name: "Deploy to production?" }).click();
    await expect(button(page, choice)).toBeInViewport({ ratio: 1 });
    await button(page, choice).click();
    expect((await exit)[0]).toBe(status);
    await expectWaiting(page, 0);
  }
});

test("failed runs are one item per agent, with the cause and Retry", async ({
  page,
  ada,
  model,
}) => {
  const project = await personalProject(ada);
  await page.goto("/overview");
  for (const cause of ["The disk is full.", "The registry is down."]) {
    await (await outsideRun(ada, project, "Nightly build")).fail(cause);
  }
  const items = region(page, "Needs you").getByRole("listitem");
  await expect(items).toHaveText([/^The registry is down\.Deploy bot: Failed \(2 runs\)/]);
  await expect(button(page, "Retry")).toBeHidden();
  await button(page, "Dismiss").click();
  await expectWaiting(page, 0);

  await model.script({ status: 400 }, { text: "Written." });
  const task = await ada.call<{ id: string }>("POST", `${project}/tasks`, { title: "Write it" });
  await ada.call("POST", `${project}/tasks/${task.id}/runs`, {});
  await expect(items).toHaveText([/Coordinator: Failed/]);
  await button(page, "Retry").click();
  await expectWaiting(page, 0);
  await page.goto(`${project}/flow`);
  await expect(region(page, "Done")).toContainText("DonePrivateWrite it");
});

test("a run that stops reporting is unknown until a person settles it", async ({
  page,
  server,
  ada,
}) => {
  await server.restart(["--test-clock", "0"]);
  await outsideRun(ada, await personalProject(ada), "Nightly build", { leaseSeconds: 60 });
  await page.goto("/overview");
  await advanceClock(ada, 61);

  await expect(region(page, "Needs you")).toContainText("Deploy bot: Outcome unknown");
  await region(page, "Needs you").getByRole("link").click();
  await expect(page.getByRole("note")).toContainText("Outcome unknown:");
  await button(page, "Mark done").click();
  await expect(page.getByRole("note")).toContainText("This run has ended");
  await expectWaiting(page, 0);
});

test("a desktop notification is offered, and opens the decision", async ({ page, ada }) => {
  // A headless browser has no desktop, so this stands in for it and keeps what would be shown.
  await page.addInitScript(() => {
    const shown: object[] = [];
    class Desktop {
      static permission = "default";
      static requestPermission = async () => (Desktop.permission = "granted");
      constructor(title: string, { body }: NotificationOptions) {
        shown.push(Object.assign(this, { title, body, closed: false }));
      }
      close() {
        Object.assign(this, { closed: true });
      }
    }
    Object.assign(window, { Notification: Desktop, shown });
    document.hasFocus = () => false;
  });
  const run = await outsideRun(ada, await personalProject(ada), "Release 1.4");
  await page.goto("/overview");
  await run.ask("Before it was turned on?");
  await expectWaiting(page, 1);
  await bell(page).click();
  await button(page, "Turn on").click();
  await expect(button(page, "Turn on")).toBeHidden();

  await run.ask("Deploy?");
  const shown = () =>
    page.evaluate("shown.map(({ title, body, closed }) => [title, body, closed])");
  await expect.poll(shown).toEqual([["Approval", "Deploy?", false]]);
  await page.evaluate("shown[0].onclick()");
  await region(page, "Decision").getByRole("button", { name: "Approve" }).click();
  await expect.poll(shown).toEqual([["Approval", "Deploy?", true]]);
});

test("a webhook is refused until its host is allowed, and then hears of a gate", async ({
  page,
  ada,
}) => {
  const bodies: string[] = [];
  const receiver = createServer(async (request: IncomingMessage, response) => {
    bodies.push(await text(request));
    response.end();
  });
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
  const host = `127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  async function add() {
    await button(page, "Add webhook").click();
    await page.getByLabel("Address").fill(`http://${host}/private-path`);
    await button(page, "Add").click();
  }

  await page.goto("/settings/notifications");
  await add();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("127.0.0.1");
  await button(page, "Cancel").click();
  await button(page, "Edit hosts").click();
  await page.getByRole("textbox", { name: "Hosts" }).fill(host);
  await button(page, "Save").click();
  await add();
  await expect(page.getByLabel("Signing secret")).not.toBeEmpty();

  await (await outsideRun(ada, await personalProject(ada), "Release 1.4")).ask("Deploy?");
  await expect(region(page, "Your webhooks")).toContainText("Delivered");
  expect(bodies).toEqual([expect.stringContaining("Deploy?")]);

  receiver.close().closeAllConnections();
  await button(page, "Send a test").click();
  await expect(region(page, "Your webhooks")).toContainText("Failed");
  await button(page, `Remove http://${host}`).click();
  await button(page, "Remove").click();
  await expect(page.getByText("No webhooks")).toBeVisible();
});
