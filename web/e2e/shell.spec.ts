import { expect, test } from "../test-support/fixtures";
import { button, editor, messages, region, say, typeAtEnd } from "../test-support/screens";

test("a new project opens on its Flow, where a shared chat can be started", async ({
  page,
  model,
}) => {
  await model.script({ text: "Here is a plan." });
  await page.goto("/");
  await button(page, "New project").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Launch");
  await button(page, "Create project").click();
  await button(page, "New chat").click();
  await page.getByLabel("Who can see it").selectOption("Shared with the project");
  await say(page, "Plan the launch");
  await expect(messages(page)).toContainText("Here is a plan.");
  await expect(page.getByText("Shared", { exact: true })).toBeVisible();
  await page.getByRole("main").getByRole("link", { name: "Launch" }).click();
  await expect(region(page, "Open")).toContainText("Plan the launch");
});

test("a new installation opens on its checklist, which leads to an agent in two tabs", async ({
  page,
}) => {
  await page.goto("/");
  const headings = page.getByRole("main").getByRole("heading", { level: 2 });
  await expect(headings).toHaveText(["Get started", "Try it without a model"]);
  await button(page, "Open a sample").click();
  const opening = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Open a second tab" }).click();
  const other = await opening;
  await expect(editor(page)).toContainText("weekly brief");
  await typeAtEnd(page, "Be kind.");
  await expect(editor(other)).toContainText("Be kind.");
});

test("scripts are sent in the best encoding that is accepted", async ({ page }) => {
  const script = /\/assets\/[\w-]+\.js/.exec(await (await page.request.get("/")).text())?.[0] ?? "";
  const fetchAs = (encoding: string) =>
    page.request.get(script, { headers: { "Accept-Encoding": encoding } });
  const [brotli, gzip] = [await fetchAs("gzip, br"), await fetchAs("gzip")];
  expect([brotli, gzip].map((it) => it.headers()["content-encoding"])).toEqual(["br", "gzip"]);
  expect(await brotli.text()).toBe(await gzip.text());
});

test("the chosen theme outlives a reload", async ({ page }) => {
  await page.goto("/settings/appearance");
  await page.getByText("Dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("an address that leads nowhere says so", async ({ page }) => {
  await page.goto("/no/such/page");
  await expect(page.getByText("There is no page here")).toBeVisible();
  await page.goto(`/projects/${crypto.randomUUID()}/flow`);
  await expect(page.getByText("This project is not available")).toBeVisible();
});
