import type { Locator, Page } from "@playwright/test";
import { addAgent, chips, openAgent } from "../test-support/agents";
import { menuItem } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { outsideRun, personalProject } from "../test-support/runs";
import { button, composer, region } from "../test-support/screens";

const REFUSED = /The server answered 429.*Try again/;

/** Refuses these requests until `retryIn`. The page asks again by itself too, at times of its own. */
async function refuse(page: Page, path: string) {
  await page.unrouteAll();
  await page.context().clearCookies({ name: "retried" });
  await page.route(`**/api/v1/${path}`, (route) =>
    route.request().headers().cookie?.includes("retried=")
      ? route.continue()
      : route.fulfill({ status: 429 }),
  );
}

/** A part of the page tells of the refusal, and recovers when it is asked to try again. */
async function retryIn(part: Locator) {
  await expect(part).toContainText(REFUSED);
  await part.evaluate((it) => {
    function mark({ target }: Event) {
      if (target instanceof HTMLButtonElement) document.cookie = "retried=yes; path=/";
    }
    it.addEventListener("click", mark, { capture: true });
  });
  // One of the page's own attempts may take the button away between press and release.
  await expect(async () => {
    await part.getByRole("button", { name: "Try again" }).click();
    expect(await part.page().evaluate(() => document.cookie)).toContain("retried=");
  }).toPass();
  await expect(part.getByText(REFUSED)).toBeHidden();
}

test("a field whose choices cannot be read says so, and asks again", async ({ page, ada }) => {
  const project = await personalProject(ada);
  await ada.call("POST", `${project}/tasks`, { title: "Proofread" });
  await addAgent(ada, "Scout");
  await refuse(page, "agents?*");
  await page.goto(`${project}/board`);
  await button(page, "Actions for Proofread").click();
  await menuItem(page, "Hand to an agent").click();
  const field = page.getByRole("combobox", { name: "Agent" });
  await expect(field).toHaveAccessibleDescription(/The server answered 429/);
  await retryIn(page.getByRole("dialog"));
  await expect(field.getByRole("option")).toHaveText(["Coordinator", "Scout"]);
});

test("a mention whose search fails says so, and asks again", async ({ page, ada }) => {
  await ada.createDocument("user/Map", "Hills.\n");
  const { id } = await ada.createDocument("user/Plan", "The plan.\n");
  await refuse(page, "search?*");
  await page.goto(`/documents/${id}`);
  await expect(chips(page)).toHaveText(["Plan"]);
  await composer(page).pressSequentially("@ma");
  await retryIn(page.getByRole("main"));
  await expect(page.getByRole("option", { selected: true })).toContainText("Map");
});

test("suggested paths that cannot be read say so, wherever they are offered", async ({
  page,
  ada,
}) => {
  await ada.createDocument("organisation/maps/Hills", "");
  const agent = await addAgent(ada, "Scout");
  async function openWithoutPaths(section: string) {
    // A change of the fragment alone would keep the page, and the lists that it has read.
    await page.goto("about:blank");
    await refuse(page, "documents?*prefix=organisation*");
    await openAgent(page, agent, `?tab=config#${section}`);
  }
  async function offersMaps(part: Locator) {
    await retryIn(part);
    await part.getByRole("combobox", { name: "Folder or document" }).fill("organisation/m");
    await expect(page.getByRole("option", { name: "organisation/maps" }).first()).toBeVisible();
  }

  await openWithoutPaths("connections");
  const files = page.getByRole("form", { name: "Files" });
  await files.getByText("Only these").click();
  await offersMaps(files);

  await openWithoutPaths("sources");
  await button(page, "Add a trigger").click();
  await page.getByRole("combobox", { name: "When" }).selectOption("A document changes");
  await offersMaps(page.getByRole("dialog"));

  await openWithoutPaths("settings");
  await expect(chips(page)).toHaveText(["Scout"]);
  await page.keyboard.press("Control+K");
  await retryIn(page.getByRole("dialog"));
  await expect(page.getByRole("option", { name: "Hills" })).toBeVisible();
});

test("an agent's files, a project's meetings and a run's gates are asked for again", async ({
  page,
  ada,
}) => {
  await refuse(page, "agents/*/outputs*");
  await openAgent(page, await addAgent(ada, "Scout"), "?tab=config#settings");
  await retryIn(region(page, "Settings"));

  const project = await personalProject(ada);
  await ada.call("POST", `${project}/deals`, { name: "Acme" });
  await refuse(page, "projects/*/meetings?*");
  await page.goto(`${project}/deals`);
  await retryIn(page.getByRole("main"));

  const run = await outsideRun(ada, project, "Release");
  await run.ask("Which region?", { kind: "question", options: ["Europe"] });
  await refuse(page, "projects/*/runs/*/gates?*");
  await page.goto(run.path);
  await retryIn(page.getByRole("main"));
  await expect(button(page, "Europe")).toBeVisible();
});

test("an open tab says that the server waits for a migration, and then goes on", async ({
  page,
  server,
}) => {
  await page.goto("/overview");
  await expect(region(page, "My files")).toContainText("Drop files here");
  await page.route("**/api/v1/**", (route) =>
    route.fulfill({
      status: 503,
      contentType: "application/problem+json",
      json: { code: "database_update_pending", detail: "Run `crewroom migrate apply`." },
    }),
  );
  await server.kill();
  const notice = page.getByRole("status").getByText(/^Database update pending.*migrate apply/);
  await expect(notice).toBeVisible();
  await page.unrouteAll();
  await server.restart();
  await expect(notice).toBeHidden();
  await expect(page.getByText("Reconnecting")).toBeHidden();
});
