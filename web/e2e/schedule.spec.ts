import type { AgentSummary } from "../src/api";
import { openAgent } from "../test-support/agents";
import { expect, secondTab, test } from "../test-support/fixtures";
import { advanceClock, personalProject } from "../test-support/runs";
import { button, editor, messages, region, say, usesDocument } from "../test-support/screens";

const FOLDER = "user/playbooks/default";
const DAY = 24 * 60 * 60;

test("an agent and its schedule are built by chat, and it runs when the time comes", async ({
  page,
  server,
  ada,
  model,
}) => {
  await server.restart(["--test-clock", "0"]);
  const { id } = await ada.createDocument("user/News", "Acme has a new buyer.\n");
  await page.goto(`/documents/${id}`);

  const markdown = "---\nname: Digest\n---\n\nSum up the news in your overview.\n";
  await model.script(
    { calls: [{ name: "load_skill", arguments: { name: "playbook-authoring" } }] },
    usesDocument({ action: "write", path: `${FOLDER}/subagents/digest.md`, markdown }),
    { text: "I made Digest. When should it run?" },
  );
  await say(page, "Make me an agent that sums up the news.");
  await expect(messages(page)).toContainText("When should it run?");
  const { items } = await ada.call<{ items: [AgentSummary] }>("GET", "/agents");
  const [agent] = items;
  const overview = await ada.createDocument(`${agent.folderPath}/overview`, "Nothing yet.\n");

  // Half a day from now, so that only the injected clock can reach it.
  const hour = (new Date().getUTCHours() + 12) % 24;
  const block = `## When: cron \`0 ${hour} * * *\` UTC\n\nLead with buyers.\n\n[Digest](agent:${agent.documentId})\n`;
  await model.script(
    usesDocument({ action: "append", path: `${FOLDER}/PLAYBOOK.md`, markdown: block }),
    { text: "It now runs every day." },
  );
  await say(page, "Every day.");
  await expect(button(page, "Approve once")).toBeVisible();
  expect(await ada.call("GET", `/agents/${agent.agentId}/sources`)).toMatchObject({ sources: [] });
  await button(page, "Approve once").click();
  await expect(messages(page)).toContainText("It now runs every day.");

  const flow = await secondTab(page);
  await flow.goto(`${await personalProject(ada)}/flow`);
  await openAgent(page, agent);
  await expect(editor(page)).toHaveText("Nothing yet.");

  const asked = (await model.requests()).length;
  await advanceClock(ada, DAY);
  await expect(region(flow, "Working").getByRole("listitem")).toContainText(["Digest"]);
  const request = (await model.requests(asked + 1)).at(-1);
  expect(JSON.stringify(request)).toMatch(/<additional_context>(\\n)?Lead with buyers\./);

  await model.script(
    usesDocument({ action: "read", id: overview.id }),
    usesDocument({ action: "write", id: overview.id, markdown: "Acme has a new buyer.\n" }),
    { text: "Written." },
  );
  await expect(editor(page)).toHaveText("Acme has a new buyer.");
  await expect(region(flow, "Done").getByRole("listitem")).toContainText(["Digest"]);
});
