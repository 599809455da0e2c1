import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { openNew } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { outsideRun } from "../test-support/runs";
import {
  bell,
  button,
  editor,
  messages,
  remoteImage,
  say,
  usesDocument,
} from "../test-support/screens";

const MARKUP = "<img src=x onerror=alert(1) data-planted>";
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="1600" height="400" onload="alert(1)">
  <rect width="1600" height="400" fill="teal"/></svg>`;

/** The policy would stop most slips in rendering, and so hide them. This shows each. */
function slips(page: Page) {
  const seen: string[] = [];
  page.on("dialog", (dialog) => seen.push(dialog.message()));
  page.on("console", (line) => /Content Security/.test(line.text()) && seen.push(line.text()));
  return seen;
}

test("an image that an agent writes is fetched only by a click, and runs nothing", async ({
  page,
  model,
  ada,
}) => {
  const fetched: unknown[] = [];
  const host = createServer(({ url, headers }, response) => {
    fetched.push([url, headers.referer]);
    response.writeHead(200, { "content-type": "image/svg+xml", connection: "close" }).end(SVG);
  }).unref();
  await once(host.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;
  const seen = slips(page);
  const id = await openNew(page, ada, "Figures\n");
  const markdown = `![Chart](${origin}/chart) ![Map][map] <img src="${origin}/raw">\n\n[map]: ${origin}/map`;
  await model.script(usesDocument({ action: "append", id, markdown }), { text: markdown });
  await say(page, "Add the chart");
  const load = page.getByRole("button", { name: "Load “Chart” from" });
  await expect(messages(page).getByRole("button", { name: "Load image from" })).toHaveCount(2);
  await expect(load).toBeVisible();
  await page.reload();
  await expect(load).toBeVisible();
  await editor(page).press("Control+A");
  await editor(page).press("Control+C");
  await button(page, "History").click();
  await page.getByRole("button", { name: /for Ada Wrote/ }).click();
  await expect(page.getByRole("insertion").first()).toContainText("Chart");
  await page.keyboard.press("Escape");
  expect([seen, fetched]).toEqual([[], []]);

  await page.evaluate(async (src) => {
    await Object.assign(new Image(), { src })
      .decode()
      .catch(() => undefined);
  }, `${origin}/slip`);
  await expect.poll(() => seen).toEqual([expect.stringContaining("/slip")]);
  await load.click();
  await expect(remoteImage(page, "Chart")).toHaveJSProperty("naturalWidth", 1600);
  const shape = async () => {
    const { width = 0, height = 1 } = (await page.locator("iframe").boundingBox()) ?? {};
    return Math.round(width / height);
  };
  await expect.poll(shape).toBe(4);
  expect([seen.length, fetched]).toEqual([1, [["/chart", undefined]]]);
});

test("markup in names, Markdown and links stays text wherever it is shown", async ({
  page,
  server,
  ada,
  model,
}) => {
  const seen = slips(page);
  type Made = Record<"id" | "agentId" | "url" | "runId" | "projectId", string>;
  const post = (path: string, body: object) => ada.call<Made>("POST", path, body);
  const text = `${MARKUP}\n\n[Run](javascript:alert(1)) <script>alert(1)</script>\n\n${SVG}\n`;
  await server.addUser(MARKUP);
  const project = `/projects/${(await post("/projects", { name: MARKUP })).id}`;
  const { id } = await ada.createDocument(`user/${MARKUP}`, text);
  const { agentId } = await post("/agents", { name: MARKUP, description: MARKUP });
  const deal = `/deals/${(await post(`${project}/deals`, { name: MARKUP })).id}`;
  await post(`${deal}/activities`, { kind: "email", title: MARKUP, text });
  await post(`${project}/tasks`, { title: MARKUP, notes: text });
  await post("/chief-of-staff/priorities", { outcome: MARKUP, notes: text });
  const run = await outsideRun(ada, project, MARKUP, { agentName: MARKUP });
  await run.say(text);
  await run.ask(text);
  await run.capture("main", { "logo.svg": SVG + MARKUP });
  const trigger = await post(`/agents/${agentId}/triggers`, {
    trigger: { type: "webhook", name: "ci" },
  });
  const hook = await ada.call<Made>("PUT", `/triggers/${trigger.id}/webhook`, { signed: false });
  await model.script({ text: "Seen." });
  await fetch(hook.url, { method: "POST", body: text });
  const fired = async () =>
    (await ada.call<{ items: Made[] }>("GET", `/agents/${agentId}/runs`)).items[0];
  await expect.poll(fired).toBeTruthy();
  const { projectId, runId } = (await fired()) as Made;

  for (const path of [
    "/settings/members",
    "/overview",
    "/search?q=planted",
    "/agents",
    `/agents/${agentId}`,
    `${project}/flow`,
    `${project}/board`,
    deal,
    run.path,
    `${run.path}?tab=changes`,
    `/projects/${projectId}/runs/${runId}`,
    `/documents/${id}`,
  ]) {
    await page.goto(path);
    await expect(page.getByRole("main"), path).toContainText("data-planted>");
    await expect(page.locator("[data-planted], [onload], [href^='javascript']")).toHaveCount(0);
  }
  await editor(page)
    .getByText("Run", { exact: true })
    .click({ modifiers: ["Control"] });
  await bell(page).click();
  await expect(page.getByRole("dialog")).toContainText("data-planted>");
  expect([seen, page.context().pages().length]).toEqual([[], 1]);
});
