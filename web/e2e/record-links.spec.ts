import type { Page } from "@playwright/test";
import { expect, pageOf } from "../test-support/fixtures";
import { test } from "../test-support/github";
import { addPriority, choice, links } from "../test-support/priorities";
import { outsideRun, personalProject, projectWithGrace } from "../test-support/runs";
import { button, region } from "../test-support/screens";
import type { TestUser } from "../test-support/server";

async function openPriority(page: Page, owner: TestUser) {
  await addPriority(owner, "Ship the site");
  await page.goto("/overview");
}

async function addLink(page: Page, kind: string, project?: string) {
  await button(page, "Add link").click();
  await choice(page, "Kind").selectOption({ label: kind });
  if (project) await choice(page, "Project").selectOption({ label: project });
}

test("issues are picked from records, and follow them until the project is lost", async ({
  browser,
  server,
  ada,
  github,
}) => {
  const { grace, project } = await projectWithGrace(server, ada, "contributor");
  const bugs = Array.from({ length: 30 }, (_, at) => ({ number: at + 1, title: `Bug ${at + 1}` }));
  await github.connect(project, "acme/site", bugs);
  await github.connect(project, "acme/docs", [{ number: 1, title: "Typo", state: "closed" }]);
  const page = await pageOf(browser, server, grace);
  await openPriority(page, grace);

  await addLink(page, "Issue", "Launch");
  await expect(page.getByRole("radio")).toHaveCount(25);
  await button(page, "Load more issues").click();
  await page.getByRole("radio", { name: "Bug 1 acme/site#1" }).click();
  await button(page, "Link issue").click();

  await addLink(page, "Issue", "Launch");
  await page.getByRole("textbox", { name: "Search" }).fill("site#30");
  await expect(page.getByRole("radio")).toHaveCount(1);
  await page.getByRole("radio").click();
  await choice(page, "State").selectOption("closed");
  await expect(button(page, "Link issue")).toBeDisabled();
  await expect(page.getByText("No issues match.")).toBeVisible();
  await page.getByRole("textbox", { name: "Search" }).clear();
  await page.getByRole("radio", { name: "Typo" }).click();
  await button(page, "Link issue").click();
  await expect(links(page)).toHaveCount(2);

  await page.reload();
  await expect(links(page)).toContainText([/Bug 1.*Open ·/, /Typo.*Closed/]);
  const opens = page.getByRole("link", { name: "Open issue" });
  await expect(opens.first()).toHaveAttribute("href", `${github.url}/acme/site/issues/1`);
  await expect(opens.last()).toHaveAttribute("href", `${github.url}/acme/docs/issues/1`);

  await github.connect(project, "acme/site", [{ number: 1, state: "closed" }]);
  const { items } = await ada.call<{ items: { id: string }[] }>("GET", `${project}/repositories`);
  await ada.call("DELETE", `${project}/repositories/${items[0]?.id}`);
  await expect(links(page)).toContainText([/Bug 1.*Closed/, /acme\/docs#1Not found/]);

  await ada.call("DELETE", `${project}/members/${grace.id}`);
  await expect(links(page)).toHaveText(["IssueUnavailable", "IssueUnavailable"]);
  await expect(page.getByText("Ship the site")).toBeVisible();
});

test("the pull request picker says what it covers, and an error is no empty list", async ({
  page,
  ada,
  github,
}) => {
  const project = await personalProject(ada);
  await openPriority(page, ada);
  await addLink(page, "Pull request");
  await expect(page.getByText("This server does not record pull requests yet.")).toBeVisible();
  await expect(button(page, "Link pull request")).toBeDisabled();
  await expect(button(page, "Try again")).toBeHidden();

  await github.set({ failures: [{ when: "/pulls", status: 502 }] });
  await github.connect(project, "acme/site", []);
  await expect(page.getByRole("dialog").getByRole("note")).toContainText(
    "acme/site: The host answered 502",
  );
  await expect(page.getByText("No pull requests match.")).toBeHidden();

  await page.route("**/pull-requests?*", (route) => route.fulfill({ status: 429 }));
  await choice(page, "State").selectOption("All");
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  const run = await outsideRun(ada, project, "Fix the footer");
  const opened = { repositoryOwner: "acme", repositoryName: "site", number: 7, title: "Footer" };
  await page.unroute("**/pull-requests?*");
  await button(page, "Try again").click();
  await expect(page.getByRole("dialog").getByRole("note")).toBeVisible();
  await ada.call("POST", `${run.path}/pull-requests`, opened);

  await expect(page.getByText(/^Recorded since \w+ \d+, \d{4}\./)).toBeVisible();
  await page.getByRole("radio", { name: "Footer" }).click();
  await button(page, "Link pull request").click();
  const open = links(page).getByRole("link", { name: "Open pull request" });
  await expect(open).toHaveAttribute("href", `${github.url}/acme/site/pull/7`);
});

test("a capture is browsed, linked whole, opened, and not found once deleted", async ({
  page,
  ada,
}) => {
  const run = await outsideRun(ada, await personalProject(ada), "Fix the footer");
  await run.capture("first", { "a.txt": "First A", "b.txt": "First B" });
  await run.capture("second", { "a.txt": "Second A" });
  await openPriority(page, ada);
  await addLink(page, "Artifact");
  await expect(button(page, "Link capture")).toBeDisabled();
  await choice(page, "Run").selectOption({ index: 1 });
  await expect(region(page, "Captured file")).toContainText("Second A");
  await choice(page, "Saved capture").selectOption({ index: 1 });
  await button(page, "b.txt").click();
  await expect(region(page, "Captured file")).toContainText("First B");
  await button(page, "Link capture").click();
  await expect(links(page)).toHaveText("Fix the footerOpen artifact");

  // The linked capture is no longer on the first page.
  for (let step = 1; step <= 25; step++) await run.capture("later", { "a.txt": "" });
  await page.getByRole("link", { name: "Open artifact" }).click();
  await expect(region(page, "Captured file")).toContainText("First A");

  await page.goBack();
  const { rootSessionId } = await ada.call<{ rootSessionId: string }>("GET", run.path);
  await ada.call("DELETE", `/threads/${rootSessionId}`);
  await expect(links(page)).toHaveText("ArtifactNot found");
});
