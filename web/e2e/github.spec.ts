import { expect } from "../test-support/fixtures";
import { test, TOKEN } from "../test-support/github";
import { outsideRun, projectWithGrace } from "../test-support/runs";
import { button, region } from "../test-support/screens";

test("an owner connects a repository, sees its sync fail, and disconnects it", async ({
  page,
  server,
  ada,
  github,
}) => {
  await projectWithGrace(server, ada, "viewer");
  await github.set({ repository: "acme/site" });
  await page.goto("/settings/projects");
  await button(page, "Repositories of Launch").click();
  const dialog = page.getByRole("dialog", { name: "Repositories of Launch" });
  await expect(dialog).toContainText("No repository is connected.");

  await dialog.getByRole("textbox", { name: "Repository" }).fill(`${github.url}/acme/site`);
  await dialog.getByLabel("Access token").fill("expired");
  await button(page, "Connect").click();
  await expect(dialog.getByRole("alert")).toContainText("GitHub does not accept the token.");
  await dialog.getByLabel("Access token").fill(TOKEN);
  await button(page, "Connect").click();
  await expect(dialog.getByRole("listitem")).toContainText("Connected by Ada · synced now");
  await expect(dialog.getByLabel("Access token")).toBeEmpty();

  await github.set({ failures: [{ status: 429, headers: { "retry-after": "600" } }] });
  await button(page, "Sync acme/site").click();
  await expect(dialog.getByRole("alert")).toContainText("rate limit");
  await button(page, "Sync acme/site").click();
  await expect(page.getByText("The token is at GitHub’s rate limit until")).toBeVisible();

  await button(page, "Disconnect acme/site").click();
  await button(page, "Disconnect").click();
  await expect(dialog).toContainText("No repository is connected.");
});

test("a run's pull request shows on its Flow card, with its synced state", async ({
  page,
  server,
  ada,
  github,
}) => {
  const { project } = await projectWithGrace(server, ada, "viewer");
  const run = await outsideRun(ada, project, "Fix the footer");
  await page.goto(`${project}/flow`);
  const card = region(page, "Working").getByRole("listitem");
  await expect(card).toContainText("Fix the footer");

  const opened = { repositoryOwner: "acme", repositoryName: "site", number: 7, title: "Footer" };
  await ada.call("POST", `${run.path}/pull-requests`, opened);
  await expect(card).toContainText("#7 FooterOpen");
  const merged = { number: 7, title: "Footer", pull: true, state: "merged" } as const;
  await github.connect(project, "acme/site", [merged]);
  await expect(card).toContainText("#7 FooterMerged");
  const link = card.getByRole("link", { name: "Pull request acme/site#7" });
  await expect(link).toHaveAttribute("href", `${github.url}/acme/site/pull/7`);
  await link.click({ trial: true });
});
