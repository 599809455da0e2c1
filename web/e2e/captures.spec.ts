import type { Page } from "@playwright/test";
import { expect, pageOf, test } from "../test-support/fixtures";
import { outsideRun, personalProject, projectWithGrace } from "../test-support/runs";
import { button, messages, region, startRun, usesDocument } from "../test-support/screens";

const file = (page: Page) => region(page, "Captured file");
const savedCapture = (page: Page) => page.getByRole("combobox", { name: "Saved capture" });

test("a turn's documents appear under Changes, by thread", async ({ page, ada, model }) => {
  await ada.call("POST", "/agents", { name: "Scout" });
  const { run } = await startRun(ada, "Plan the week");
  await page.goto(run);
  await page.getByRole("link", { name: "Changes" }).click();
  await expect(page.getByText("No saved captures")).toBeVisible();

  const markdown = "---\nowner: Ada\n---\n# The week\n\nShip **Friday**.\n";
  await model.script(
    usesDocument({ action: "write", path: "user/Notes/Plan", markdown }),
    { calls: [{ name: "run_agent", arguments: { agent: "Scout", message: "Look around" } }] },
    { text: "Nothing new." },
    { text: "Written." },
  );
  await expect(file(page).getByRole("heading")).toHaveText(["My files/Notes/Plan", "The week"]);
  await file(page).getByText("Source").click();
  await expect(file(page)).toContainText("Ship **Friday**.");

  await page.getByRole("combobox", { name: "Thread" }).selectOption({ index: 1 });
  await expect(page.getByText("No saved captures")).toBeVisible();
  await expect(file(page)).toBeHidden();
  await page.getByRole("link", { name: "Chat", exact: true }).click();
  await expect(messages(page)).toContainText("Nothing new.");
});

test("an outside agent's captures are paged, and their files stay text", async ({ page, ada }) => {
  const run = await outsideRun(ada, await personalProject(ada), "Fix the footer");
  for (let step = 1; step <= 25; step++) await run.capture(`step-${step}`, { "log.txt": "" });
  const script = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>";
  await run.capture("fix/footer", {
    "docs/README.MD": `\ufeff# Footer\r\n\r\n${script}\r\n`,
    "site/100% index.html": script,
    "logo.png": Buffer.from([0x89, 0x50, 0, 0xff]),
  });
  await page.goto(`${run.path}?tab=changes`);
  await expect(page.getByText(/fix\/footer\s*3 files, as saved on/)).toBeVisible();
  await expect(file(page).getByRole("heading", { name: "Footer" })).toBeVisible();
  await expect(file(page)).toContainText(script);
  await button(page, "100% index.html").click();
  await expect(file(page).locator("pre")).toHaveText(script);
  await expect(file(page).getByText("Preview")).toBeHidden();
  await expect(page).toHaveTitle("Crewroom");
  await button(page, "logo.png").click();
  await expect(file(page)).toContainText("Binary file");
  const download = page.waitForEvent("download");
  await button(page, "Download").click();
  expect((await download).suggestedFilename()).toBe("logo.png");

  await expect(savedCapture(page).getByRole("option")).toHaveCount(25);
  await button(page, "Load more captures").click();
  await savedCapture(page).selectOption({ index: 25 });
  await expect(file(page)).toContainText("Empty file");
  await page.reload();
  await expect(page.getByText(/step-1\s*1 file, as saved/)).toBeVisible();
});

test("a file that was corrupted in storage is not shown", async ({ page, server, ada }) => {
  const run = await outsideRun(ada, await personalProject(ada), "Invoice");
  await run.capture("main", { "a.txt": "Pay Grace 100", "b.txt": "Pay Alan 200" });
  await server.corrupt("Pay Grace 100", "Pay Grace 900");
  await page.goto(`${run.path}?tab=changes`);
  await expect(file(page)).toContainText("SHA-256 does not match the saved manifest");
  await expect(page.getByText("Pay Grace")).toBeHidden();
  await expect(button(page, "Download")).toBeDisabled();

  await page.route("**/files/b.txt", (route) => route.fulfill({ body: "Pay Alan" }), { times: 1 });
  await button(page, "b.txt").click();
  await expect(file(page)).toContainText("size does not match the saved manifest");
  await button(page, "Try again").click();
  await expect(file(page)).toContainText("Pay Alan 200");
});

test("a failed list is retried, a late file is ignored, and lost access hides all", async ({
  browser,
  server,
  ada,
}) => {
  const { grace, project } = await projectWithGrace(server, ada, "viewer");
  const run = await outsideRun(ada, project, "Release", { visibility: "project" });
  await run.capture("old", { "notes.txt": "The old notes" });
  await run.capture("new", { "notes.txt": "The new notes" });
  const page = await pageOf(browser, server, grace);
  await page.route("**/captures?*", (route) => route.fulfill({ status: 429 }));
  await page.goto(`${run.path}?tab=changes`);
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  await expect(page.getByText("No saved captures")).toBeHidden();

  const held = new Promise<() => Promise<void>>((hold) => {
    void page.route("**/files/*", (route) => hold(() => route.continue()), { times: 1 });
  });
  await page.unroute("**/captures?*");
  await button(page, "Try again").click();
  const answerLate = await held;
  await savedCapture(page).selectOption({ index: 1 });
  await expect(file(page)).toContainText("The old notes");
  await answerLate();
  await run.capture("newer", { "notes.txt": "The newer notes" });
  await expect(savedCapture(page).getByRole("option")).toHaveCount(3);
  await expect(file(page)).toContainText("The old notes");

  await ada.call("DELETE", `${project}/members/${grace.id}`);
  await expect(page.getByText("You can no longer read this run.")).toBeVisible();
  await expect(file(page)).toBeHidden();
});
