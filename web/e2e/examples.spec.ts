import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { preview } from "vite";
import { expect, test } from "../test-support/fixtures";
import { button } from "../test-support/screens";
import type { TestServer, TestUser } from "../test-support/server";

const EXAMPLES = resolve(import.meta.dirname, "../../examples");

function start(server: TestServer, user: TestUser, program: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, CREWROOM_URL: server.url, CREWROOM_TOKEN: user.token };
  const child = spawn(program, args, { cwd: EXAMPLES, env, timeout: 100_000 });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, exit: once(child, "exit"), line: async () => (await lines.next()).value };
}

test("the Tiptap page edits a document once its origin is allowed", async ({
  ada,
  server,
  browser,
}) => {
  const [root, outDir] = [join(EXAMPLES, "tiptap"), join(server.dataDir, "site")];
  await promisify(execFile)("npx", ["vite", "build", "--outDir", outDir], { cwd: root });
  const site = await preview({ root, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  const origin = new URL(site.resolvedUrls?.local[0] ?? "").origin;
  const rest = "\n\n<example>\nkept\n</example>\n\n* [ ] a __task__[^1]\n\n[^1]: A note.\n";
  const { id } = await ada.createDocument("user/example.md", `Hello${rest}`);

  const page = await browser.newPage();
  await page.goto(origin);
  await page.getByLabel("Server").fill(server.url);
  await page.getByLabel("Token").fill(ada.token);
  await button(page, "Open").click();
  await expect(page.getByRole("status")).toContainText(`--allow-origin ${origin}`);

  await server.restart(["--allow-origin", origin]);
  await button(page, "Open").click();
  await page.getByText("Hello").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" world");
  await expect(page.getByRole("status")).toHaveText("Saved as Ada");
  await expect.poll(() => ada.markdown(id)).toBe(`Hello world${rest}`);
  await ada.call("POST", `/documents/${id}/edits`, { find: "Hello", replace: "Goodbye" });
  await expect(page.getByText("Goodbye world")).toBeVisible();
  await page.close();
  await site.close();
});

test("the Python agent waits at its gate through a restart", async ({ ada, server }) => {
  const agent = start(server, ada, "python3", "agent.py", "Deploy version 2?");
  const bell = async () => (await (await ada.fetch("/notifications")).json()).items;
  await expect.poll(bell).toMatchObject([{ prompt: "Deploy version 2?" }]);
  const [{ projectId, runId, requestId, stateVersion }] = await bell();
  await server.restart();
  await ada.call("POST", `/projects/${projectId}/runs/${runId}/gates/${requestId}/approve`, {
    expectedStateVersion: stateVersion,
  });

  expect([await agent.line(), await agent.exit]).toEqual(["approved", [0, null]]);
  const run = await ada.call("GET", `/projects/${projectId}/runs/${runId}`);
  expect(run).toMatchObject({ state: "completed" });
});

test("the subscriber misses nothing across its own restart and the server's", async ({
  ada,
  server,
}) => {
  const cursor = join(server.dataDir, "cursor");
  const args = ["--experimental-websocket", "subscriber.mjs", "files:user", cursor];
  let subscriber = start(server, ada, process.execPath, ...args);
  const next = async () => JSON.parse(await subscriber.line());
  const opening = await next();
  expect(opening.type).toBe("snapshot");
  await expect.poll(() => readFile(cursor, "utf8").catch(() => null)).toBe(opening.cursor);
  subscriber.child.kill();
  await subscriber.exit;

  const missed = await ada.createDocument("user/missed.md", "");
  subscriber = start(server, ada, process.execPath, ...args);
  expect((await next()).type).toBe("resumed");
  expect(JSON.stringify(await next())).toContain(missed.id);

  await server.restart();
  const later = await ada.createDocument("user/later.md", "");
  expect((await next()).type).toBe("resumed");
  expect(JSON.stringify(await next())).toContain(later.id);
  subscriber.child.kill();
});
