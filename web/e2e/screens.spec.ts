/**
 * Every screen passes axe and fits its window. The screens take turns at the four looks. With
 * `CREWROOM_SCREENSHOTS` naming a folder, each gets all four, empty as well, and is saved there.
 */
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { join } from "node:path";
import { addAgent } from "../test-support/agents";
import { expect, test } from "../test-support/fixtures";
import { personalProject } from "../test-support/runs";
import { bell, button } from "../test-support/screens";
import { seedTeam } from "../test-support/team";

const FOLDER = process.env.CREWROOM_SCREENSHOTS;

const LOOKS = [
  { colorScheme: "light", width: 1440 },
  { colorScheme: "dark", width: 390 },
  { colorScheme: "dark", width: 1440 },
  { colorScheme: "light", width: 390 },
] as const;

/** Its address, some text that shows once it has loaded, and what to do there first. */
type Screen = [path: string, shows: string, act?: (page: Page) => Promise<unknown>];

test.use({ reducedMotion: "reduce" });
test.setTimeout(FOLDER ? 0 : 300_000);

async function walk(page: Page, state: string, screens: Record<string, Screen>) {
  for (const [turn, [name, [path, shows, act]]] of Object.entries(screens).entries()) {
    const looks = LOOKS.filter((_, index) => FOLDER || index === turn % LOOKS.length);
    for (const { colorScheme, width } of looks) {
      await page.setViewportSize({ width, height: width > 400 ? 900 : 844 });
      await page.emulateMedia({ colorScheme });
      await page.goto(path);
      await act?.(page);
      await expect(page.getByText(shows).filter({ visible: true }).first()).toBeVisible();
      await expect(page.getByLabel("Loading").filter({ visible: true })).toHaveCount(0);

      const title = `${state}-${name}-${colorScheme}-${width}`;
      if (FOLDER) await page.screenshot({ path: join(FOLDER, `${title}.png`) });
      expect.soft(await seriousViolations(page), title).toEqual([]);
      const spread = await page.evaluate(() => document.documentElement.scrollWidth);
      expect.soft(spread, title).toBe(width);
    }
  }
}

async function seriousViolations(page: Page) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  return (await axe.analyze()).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

const click = (name: string) => (page: Page) => button(page, name).click();

const follow = (name: string) => (page: Page) => page.getByRole("link", { name }).first().click();

test("a new installation's screens", async ({ page, ada }) => {
  test.skip(!FOLDER, "needs CREWROOM_SCREENSHOTS");
  const project = await personalProject(ada);
  await walk(page, "empty", {
    overview: ["/overview", "Get started"],
    sessions: ["/sessions", "No conversations yet"],
    agents: ["/agents", "Starter agents"],
    chats: ["/chats", "No chats"],
    search: ["/search", "Find a document"],
    trash: ["/trash", "The trash is empty"],
    flow: [`${project}/flow`, "Needs input"],
    board: [`${project}/board`, "To do"],
    deals: [`${project}/deals`, "No deals here yet"],
    trends: [`${project}/trends`, "No runs in these days"],
    models: ["/settings/models", "Connect a model"],
    mcp: ["/settings/mcp", "MCP"],
    "sign-in": ["/settings/sign-in", "Single sign-on"],
    notifications: ["/settings/notifications", "Webhooks"],
    appearance: ["/settings/appearance", "Theme"],
    "new-agent": ["/agents", "Default file", click("New agent")],
    "not-found": ["/nowhere", "There is no page here"],
  });
  const agent = `/agents/${(await addAgent(ada, "Scout")).agentId}`;
  await walk(page, "empty", {
    "agent-files": [agent, "Scout"],
    "agent-memory": [`${agent}?tab=memory`, "Scout"],
    "agent-runs": [`${agent}?tab=runs`, "No runs yet"],
  });
  await page.context().clearCookies();
  await walk(page, "empty", { "signed-out": ["/overview", "Sign in to Crewroom"] });
});

test("a busy team's screens", async ({ page, server, ada, unconnectedModel }) => {
  const team = await seedTeam(server, ada, unconnectedModel);
  const { project, run } = team;
  const [agent, plan] = [`/agents/${team.agent.agentId}`, `/documents/${team.plan.id}`];
  async function jump(page: Page) {
    await bell(page).waitFor();
    await page.keyboard.press("Control+K");
    await page.getByRole("dialog").getByRole("combobox").fill("launch");
  }
  await walk(page, "full", {
    overview: ["/overview", "Launch on Friday"],
    bell: ["/sessions", "Which region", (page) => bell(page).click()],
    palette: ["/trash", "Update the launch plan", jump],
    approval: [`${project}/flow`, "Approve once", follow("wants to change")],
    agents: ["/agents", "Deal scout"],
    question: [`${project}/flow`, "Europe", follow("Which region")],
    "agent-files": [agent, "Pricing is open"],
    "agent-config": [`${agent}?tab=config`, "What goes in it"],
    "agent-runs": [`${agent}?tab=runs`, "Tokens"],
    chats: ["/chats", "Write this week's brief"],
    document: [plan, "Record the demo"],
    history: [plan, "Created the document", click("History")],
    playbook: [`/documents/${team.playbook.id}`, "1 trigger in force"],
    search: ["/search?q=pricing", "Grace"],
    trash: ["/trash", "Old notes"],
    flow: [`${project}/flow`, "Nightly build"],
    board: [`${project}/board`, "Proofread"],
    task: [`${project}/board?task=${team.task.id}`, "Hand to an agent"],
    deals: [`${project}/deals`, "Acme"],
    deal: [`/deals/${team.deal.id}`, "A pilot?"],
    trends: [`${project}/trends`, "Tokens"],
    run: [run, "Grace decides"],
    changes: [`${run}?tab=changes`, "Acme too"],
    models: ["/settings/models", "scripted"],
    members: ["/settings/members", "Linus"],
    projects: ["/settings/projects", "Repositories"],
    "project-members": [`${project}/flow`, "Linus", click("Members")],
    tokens: ["/settings/tokens", "First token"],
    reference: ["/reference", "agents"],
  });
});
