import { expect, test } from "../test-support/fixtures";

test("the API reference shows every route to anyone, and loads nothing from elsewhere", async ({
  server,
  browser,
}) => {
  const page = await browser.newPage();
  const [hosts, complaints] = [new Set<string>(), [] as string[]];
  page.on("request", (request) => hosts.add(new URL(request.url()).origin));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await page.goto(`${server.url}/reference#create_document`);
  await expect(page.locator("#create_document")).toContainText(`-d '{"path":"…"}'`);
  await expect(page.locator("#create_document")).toContainText("markdown string | null optional");

  const { paths } = await (await fetch(`${server.url}/api/v1/openapi.json`)).json();
  const count = Object.values<object>(paths).flatMap(Object.keys).length;
  const routes = page.locator("details[id]");
  await routes.evaluateAll((all) => all.forEach((route) => route.setAttribute("open", "")));
  await expect(page.getByRole("heading", { name: "Any refusal" })).toHaveCount(count);

  await page.getByLabel("Filter routes").fill("post yjs");
  await expect(routes).toHaveText([/\/import\/yjs/]);
  expect([[...hosts], complaints]).toEqual([[server.url], []]);
});
