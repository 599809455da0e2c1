import type { Deal } from "../src/api";
import { addAgent, chips } from "../test-support/agents";
import { menuItem } from "../test-support/editor";
import { expect, pageOf, secondTab, test } from "../test-support/fixtures";
import { personalProject, projectWithGrace } from "../test-support/runs";
import { button, editor, messages, region, say, usesDocument } from "../test-support/screens";

const PATH = "user/playbooks/sales/PLAYBOOK.md";
const STAGES = "# Stage: Discovery\n\n# Stage: Proposal\n\n# Stage: Won\n";

test("a pasted email fires an agent, whose file opens in the deal", async ({
  page,
  ada,
  model,
}) => {
  const agent = await addAgent(ada, "Scout", `fill_instructions: "Mood: how keen they are"`);
  const block = `## When: activity email\n\n[Scout](agent:${agent.documentId})\n\n`;
  await ada.createDocument(PATH, block + STAGES);
  await page.goto(`${await personalProject(ada)}/deals`);
  await button(page, "Add a deal to Proposal").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Acme");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("combobox", { name: "Stage" })).toHaveValue("Proposal");
  await expect(chips(page)).toHaveText(["Acme"]);
  const folder = `deal/${page.url().split("/").at(-1)}/agent-${agent.agentId}`;

  await model.script(
    usesDocument({ action: "write", path: `${folder}/overview`, markdown: "They want a pilot." }),
    usesDocument({ action: "write", path: `${folder}/people/jo`, markdown: "Jo decides." }),
    { calls: [{ name: "deal", arguments: { action: "update", fields: { Mood: "Keen" } } }] },
    { text: "Done." },
    { text: "Jo asks for a pilot." },
  );
  await button(page, "Add an activity").click();
  await page.getByRole("combobox", { name: "Kind" }).selectOption("Email thread");
  await page.getByRole("textbox", { name: "Title" }).fill("Pilot?");
  await page.getByRole("textbox", { name: "Text" }).fill("From: Jo <jo@acme.test>\nMay we try it?");
  await button(page, "Add").click();
  await expect(region(page, "Timeline")).toContainText("From: Jo <jo@acme.test>");
  await expect(region(page, "Fields").getByRole("listitem")).toContainText(["Keen"]);
  await model.requests(4);

  await button(page, "Attach Pilot? to the chat").click();
  await expect(chips(page)).toHaveText(["Acme", "Pilot?"]);
  await say(page, "What do they want?");
  await expect(messages(page)).toContainText("Jo asks for a pilot.");
  expect(JSON.stringify((await model.requests(5)).at(-1))).toContain("May we try it?");

  await page.getByRole("link", { name: "Files", exact: true }).click();
  await expect(editor(page)).toHaveText("They want a pilot.");
  await region(page, "Scout").getByRole("button", { name: "people" }).click();
  await region(page, "Scout").getByRole("link", { name: "jo" }).click();
  await expect(editor(page)).toHaveText("Jo decides.");

  await page.goto("/search?q=decides");
  await page.getByRole("link", { name: "Deals / Acme / Scout / people" }).click();
  await page.getByRole("heading").getByRole("link", { name: "Deals / Acme" }).click();
  await expect(messages(page)).toContainText("Jo asks for a pilot.");
});

test("a deal moves by drag, key and menu, live in a viewer's tab", async ({
  page,
  browser,
  server,
  ada,
}) => {
  const { project, grace } = await projectWithGrace(server, ada, "viewer");
  const { id: playbookId } = await ada.createDocument(PATH, STAGES);
  await page.goto(`${project}/deals`);
  const hers = await pageOf(browser, server, grace);
  await hers.goto(`${project}/deals`);
  await expect(hers.getByText("No deals here yet")).toBeVisible();
  await ada.call("POST", `${project}/deals`, { name: "Acme", playbookId });
  const card = page.getByRole("link", { name: "Acme" });

  await card.dragTo(region(page, "Proposal"));
  await expect(region(hers, "Proposal").getByRole("link")).toHaveText(["Acme"]);
  await region(page, "Proposal").getByRole("link").press("Shift+ArrowRight");
  await expect(region(page, "Won").getByRole("link")).toBeFocused();
  await button(page, "Move Acme").click();
  await menuItem(page, "Move to Discovery").click();
  await expect(region(hers, "Discovery").getByRole("link")).toHaveText(["Acme"]);
  await expect(button(hers, "Move Acme")).toBeHidden();

  await hers.getByRole("link", { name: "Acme" }).click();
  await expect(region(hers, "Timeline")).toContainText("Won → Discovery");
  await card.click();
  await button(page, "Deal menu").click();
  await menuItem(page, "Delete").click();
  await button(page, "Delete").click();
  await expect(hers.getByText("This deal is not here")).toBeVisible();
});

test("a calendar's meetings reach the deal whose contact attends", async ({ page, ada }) => {
  const project = await personalProject(ada);
  const body = { name: "Acme", contacts: ["acme.test"] };
  const deal = await ada.call<Deal>("POST", `${project}/deals`, body);
  await page.goto(`/deals/${deal.id}`);
  const list = await secondTab(page);
  await list.goto(`${project}/deals`);
  await button(list, "Calendars").click();

  await list.getByRole("textbox", { name: "Address" }).fill("http://127.0.0.1:9/team.ics");
  await button(list, "Connect").click();
  await expect(list.getByRole("link", { name: "See the allowed hosts" })).toBeVisible();

  const day = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10).replaceAll("-", "");
  const event = (title: string, attendee: string) =>
    `BEGIN:VEVENT\nUID:${title}\nSUMMARY:${title}\nDTSTART:${day}T100000Z\nDTEND:${day}T110000Z\nATTENDEE:mailto:${attendee}\nEND:VEVENT\n`;
  const ics = `BEGIN:VCALENDAR\nVERSION:2.0\n${event("Demo", "jo@acme.test")}${event("Dentist", "dr@teeth.test")}END:VCALENDAR\n`;
  const choosing = list.waitForEvent("filechooser");
  await button(list, "Upload an .ics file").click();
  const file = { name: "team.ics", mimeType: "text/calendar", buffer: Buffer.from(ics) };
  await (await choosing).setFiles(file);
  await expect(list.getByRole("dialog").getByRole("listitem")).toContainText("2 upcoming events");
  await expect(region(page, "Upcoming meetings").getByRole("listitem")).toHaveText([/^Demo/]);
});

test("a team's new playbook is the organisation's", async ({ page, server, ada }) => {
  const { project, grace } = await projectWithGrace(server, ada, "contributor");
  await page.goto(`${project}/deals`);
  await button(page, "New playbook").first().click();
  await button(page, "Create").click();
  await expect(region(page, "Discovery")).toBeVisible();
  expect(await grace.call("GET", "/documents?prefix=organisation/")).toMatchObject({
    items: [{ path: "organisation/playbooks/Sales/PLAYBOOK.md" }],
  });
});
