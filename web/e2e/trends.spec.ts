import { expect, pageOf, test } from "../test-support/fixtures";
import { outsideRun, projectWithGrace } from "../test-support/runs";

test("a project's chart follows its runs, in the member's locale and zone", async ({
  browser,
  server,
  ada,
}) => {
  const { grace, project } = await projectWithGrace(server, ada, "viewer");
  const abroad = { locale: "de-DE", timezoneId: "Pacific/Kiritimati" };
  const page = await pageOf(browser, server, grace, abroad);
  await page.goto(`${project}/trends`);
  await expect(page.getByText("No runs in these days")).toBeVisible();

  await outsideRun(ada, project, "Private");
  const run = await outsideRun(ada, project, "Deploy", { visibility: "project" });
  await run.fail("No disk");
  const chart = page.getByRole("figure", { name: "Runs" });
  await expect(chart).toContainText("Runs 1Failed 1");

  await chart.getByRole("application").press("ArrowLeft");
  const day = { timeZone: abroad.timezoneId, month: "short", day: "numeric" } as const;
  await expect(chart).toContainText(`Runs on ${new Date().toLocaleDateString("de-DE", day)} `);
});
