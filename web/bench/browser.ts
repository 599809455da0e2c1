/** The web app's figures. Nothing here passes or fails on a time: docs/performance.md has the method. */
import type { Locator, Page } from "@playwright/test";
import { addAgent } from "../test-support/agents";
import { caretAfter, openNew, saved } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { outsideRun, personalProject } from "../test-support/runs";
import { editor, messages, region } from "../test-support/screens";
import { seedTeam } from "../test-support/team";

const count = (length: number) => Array.from({ length }, (_, index) => index);

function report(what: string, samples: number[]) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))]?.toFixed(1);
  console.log(`| ${what} | ${at(0.5)} | ${at(0.95)} | ${at(1)} |`);
}

/** For each step, the milliseconds that the page's main thread worked, until it had drawn the result. */
async function workOf(page: Page, steps: number, step: (index: number) => Promise<unknown>) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function worked() {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  }
  const samples = [];
  let before = await worked();
  for (const index of count(steps)) {
    await step(index);
    const after = await worked();
    samples.push(after - before);
    before = after;
  }
  // Each session that stays attached reads the clock around every callback of the page.
  await devtools.detach();
  return samples;
}

/** Runs in the page: the bytes that were sent for scripts, once it has stopped asking for anything. */
async function scriptBesidesEditor() {
  const read = () => performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const isLoading = () =>
    !document.querySelector("h1") || document.querySelector("[aria-label=Loading]");
  for (let seen = 0; seen < read().length || isLoading();) {
    seen = read().length;
    await new Promise((done) => setTimeout(done, 200));
  }
  let bytes = 0;
  for (const { name, encodedBodySize } of read().filter(({ name }) => name.endsWith(".js"))) {
    if (!(await (await fetch(name)).text()).includes("ProseMirror")) bytes += encodedBodySize;
  }
  return bytes;
}

test("script before the editor", async ({ page, server, ada, unconnectedModel }) => {
  const team = await seedTeam(server, ada, unconnectedModel);
  const agent = `/agents/${team.agent.agentId}`;
  const paths = [
    ...["/overview", "/sessions", "/agents", "/chats", "/search", "/trash", "/settings/models"],
    ...["flow", "board", "deals", "trends"].map((view) => `${team.project}/${view}`),
    ...[
      agent,
      `${agent}?tab=config`,
      `${agent}?tab=runs`,
      `/documents/${team.plan.id}`,
      `/deals/${team.deal.id}`,
    ],
    ...[team.run, `${team.run}?tab=changes`, "/reference", "/join"],
  ];
  console.log("| Route | KB |");
  for (const path of paths) {
    await page.goto(path);
    const bytes = await page.evaluate(scriptBesidesEditor);
    console.log(`| ${path.replaceAll(/[\da-f-]{32,}/g, "…")} | ${(bytes / 1000).toFixed(1)} |`);
  }
});

test("typing", async ({ page, ada }) => {
  const prose = "We **ship** what is ready, and [say so](https://example.com) in plain words. ";
  const section = (n: number) => `## Part ${n}\n\n${prose.repeat(4)}\n\n- One thing\n- Another\n\n`;
  const markdown = count(580).map(section).join("");
  const id = await openNew(page, ada, markdown);
  await caretAfter(page, "Part 290");
  const text = " is typed here, key by key";
  const type = (index: number) => page.keyboard.type(text.charAt(index));
  console.log("| Main thread, ms | Median | p95 | Slowest |");
  report("A keystroke in 200 KB", await workOf(page, text.length, type));
  expect(await saved(page, ada, id)).toContain(text);

  // A copy has none of the editor's listeners, which leaves only the browser's own work.
  await editor(page).evaluate((root) => root.replaceWith(root.cloneNode(true)));
  await caretAfter(page, "Part 290");
  report("The same, with no script", await workOf(page, text.length, type));

  await openNew(page, ada, count(58).map(section).join(""), "user/Short.md");
  await caretAfter(page, "Part 29");
  report("A keystroke in 20 KB", await workOf(page, text.length, type));
});

test("long lists", async ({ page, ada }) => {
  const project = await personalProject(ada);
  const run = await outsideRun(ada, project, "A long thread");
  for (const batch of count(10)) {
    await Promise.all([
      ...count(50).map(() => run.say("This step is **done**, and the next one has begun.")),
      ...count(50).map((n) => ada.createDocument(`user/Note ${batch}-${n}.md`, "")),
      ...count(20).map((n) => outsideRun(ada, project, `Run ${batch}-${n}`)),
      ...count(20).map((n) => addAgent(ada, `Agent ${batch}-${n}`)),
    ]);
  }

  async function scroll(what: string, list: Locator, more: string, pixels = 100) {
    const size = () => list.evaluate((it) => it.querySelectorAll("*").length);
    // A query by role would take seconds among so many elements.
    const next = list.locator("button", { hasText: more });
    await next.waitFor();
    while (await next.isVisible()) {
      const before = await size();
      await next.click();
      // The button's own spinner adds a few elements, and is not the next page.
      await expect(next.and(list.locator("[data-loading]"))).toBeHidden();
      await expect.poll(size).not.toBe(before);
    }
    const last = list.locator("xpath=(.//*)[last()]");
    await (pixels < 0 ? last : list.locator("li").first()).evaluate((it) => it.scrollIntoView());
    const position = () => last.evaluate((it) => it.getBoundingClientRect().top);
    const start = await position();
    const box = await list.boundingBox();
    await page.mouse.move((box?.x ?? 0) + 60, 600);
    report(`Scrolling ${what}`, await workOf(page, 20, () => page.mouse.wheel(0, pixels)));
    expect(await position()).not.toBe(start);
  }
  await page.goto("/agents");
  await scroll("200 agents", page.getByRole("main"), "Show more");
  await page.goto(`${project}/flow`);
  await scroll("200 runs", region(page, "Working"), "Show more");
  await scroll("500 files", region(page, "My files"), "Show more");
  await page.goto(run.path);
  await scroll("500 messages", messages(page), "Show earlier", -100);
  const says = async (n: number) => {
    await run.say(`News ${n}`);
    await page.waitForFunction(
      (n) => document.querySelector("[role=log]")?.lastChild?.textContent === `News ${n}`,
      n,
    );
  };
  report("A message after 500 others", await workOf(page, 10, says));
});
