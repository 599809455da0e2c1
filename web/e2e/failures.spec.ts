import { addAgent, chips } from "../test-support/agents";
import { menuItem } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { personalProject } from "../test-support/runs";
import { button, composer, region } from "../test-support/screens";

test("a field whose choices cannot be read says so, and asks again", async ({ page, ada }) => {
  const project = await personalProject(ada);
  await ada.call("POST", `${project}/tasks`, { title: "Proofread" });
  await addAgent(ada, "Scout");
  await page.route("**/api/v1/agents?*", (route) => route.fulfill({ status: 429 }));
  await page.goto(`${project}/board`);
  await button(page, "Actions for Proofread").click();
  await menuItem(page, "Hand to an agent").click();
  const field = page.getByRole("combobox", { name: "Agent" });
  await expect(field).toHaveAccessibleDescription(/The server answered 429/);
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(field.getByRole("option")).toHaveText(["Coordinator", "Scout"]);
});

test("a mention whose search fails says so, and asks again", async ({ page, ada }) => {
  await ada.createDocument("user/Map", "Hills.\n");
  const { id } = await ada.createDocument("user/Plan", "The plan.\n");
  await page.route("**/api/v1/search?*", (route) => route.fulfill({ status: 429 }));
  await page.goto(`/documents/${id}`);
  await expect(chips(page)).toHaveText(["Plan"]);
  await composer(page).pressSequentially("@ma");
  const failure = page.getByRole("alert").filter({ hasText: "The server answered 429" });
  await expect(failure).toBeVisible();
  await page.unrouteAll();
  await failure.getByRole("button", { name: "Try again" }).click();
  await expect(failure).toBeHidden();
  await expect(page.getByRole("option", { selected: true })).toContainText("Map");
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
