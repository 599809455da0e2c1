/** A three-person team some weeks into its work, so that every screen has something to show. */
import type { Deal, Task } from "../src/api";
import { addAgent, type Agent } from "./agents";
import { expect } from "./fixtures";
import type { ScriptedModel, ScriptedReply } from "./model";
import { addPriority } from "./priorities";
import { outsideRun, projectWithGrace } from "./runs";
import { usesDocument } from "./screens";
import type { TestServer, TestUser } from "./server";

const BRIEF = `---
name: Weekly brief
description: Sums up the week for the team, every Monday.
---

# Weekly brief

You write the team's brief, and it fits on one page.

## What goes in it

- Decisions that are still open, and who has to make them
- What shipped last week, with a link to each
- Deals that changed stage

## How to write

Lead with the decision. Name people, and give dates. Ask before you send anything to a customer.
`;

const PLAN = `# Launch plan

We ship on **Friday**, once the [checklist](https://example.com) is done.

- [x] Write the announcement
- [ ] Record the demo

| Day | Owner | Work |
| --- | --- | --- |
| Monday | Grace | Pricing page |
| Thursday | Linus | Load test |

> Nothing goes out without a second pair of eyes.

\`\`\`sh
crewroom gate ask "Deploy?"
\`\`\`
`;

export async function seedTeam(server: TestServer, ada: TestUser, model: ScriptedModel) {
  const { grace, id, project } = await projectWithGrace(server, ada, "contributor");
  await ada.call("PUT", `${project}/members/${(await server.addUser("Linus")).id}`, {
    role: "viewer",
  });
  await ada.call("POST", "/models", { api: "openai", url: model.url, name: "scripted" });
  const agent = await ada.call<Agent>("POST", "/agents", { markdown: BRIEF });
  await addAgent(ada, "Deal scout", "description: Reads each new email and fills in the deal.");
  await ada.createDocument(`${agent.folderPath}/overview`, "# This week\n\nPricing is open.\n");
  const plan = await ada.createDocument(`project/${id}/Launch plan.md`, PLAN);
  const old = await ada.createDocument("user/Old notes.md", "Superseded.\n");
  await ada.call("DELETE", `/documents/${old.id}`);

  const playbook = await ada.createDocument(
    "user/playbooks/sales/PLAYBOOK.md",
    [
      "Never contact a deal that is lost.",
      `## When: cron \`0 7 1 1 *\` Europe/Paris\n\n[Weekly brief](agent:${agent.documentId})`,
      ...["Discovery", "Proposal", "Won"].map((stage) => `# Stage: ${stage}`),
    ].join("\n\n"),
  );
  const acme = { name: "Acme", playbookId: playbook.id, fields: { Budget: "€40,000" } };
  const deal = await ada.call<Deal>("POST", `${project}/deals`, acme);
  const email = { kind: "email", title: "A pilot?", text: "May we try it in March?" };
  await ada.call("POST", `/deals/${deal.id}/activities`, email);
  const post = { title: "Write the launch post", subtasks: ["Draft", "Proofread"] };
  const task = await grace.call<Task>("POST", `${project}/tasks`, post);
  const checklist = ["Agree on pricing", "Record the demo"].map((text) => ({ text, done: false }));
  await addPriority(ada, "Launch on Friday", { notes: "Pricing is the risk.", checklist });

  /** A chat with the agent that has come to rest in `state`. */
  async function chat(firstMessage: string, state: string, ...replies: ScriptedReply[]) {
    await model.script(...replies);
    const body = { firstMessage, agentId: agent.agentId };
    const { runId } = await ada.call<{ runId: string }>("POST", `${project}/runs`, body);
    const path = `${project}/runs/${runId}`;
    await ada.call("POST", "/chief-of-staff/conversations", { projectId: id, runId });
    await ada.call("POST", `${path}/start`);
    await expect.poll(() => ada.call("GET", path)).toMatchObject({ state });
    return path;
  }
  const run = await chat(
    "Write this week's brief",
    "idle",
    usesDocument({ action: "append", path: `${agent.folderPath}/overview`, markdown: "Acme too." }),
    { text: "The brief is ready. **Pricing** is still open:\n\n- Grace decides by Monday" },
  );
  const edit = { action: "edit", id: plan.id, find: "Load test", replace: "Load and soak tests" };
  await chat("Update the launch plan", "blocked", usesDocument(edit));

  const shared = { visibility: "project" };
  await (await outsideRun(grace, project, "Nightly build", shared)).complete();
  await (
    await outsideRun(grace, project, "Back up the database", shared)
  ).fail("The disk is full.");
  const release = await outsideRun(grace, project, "Release 1.0", shared);
  await release.ask("Which region goes first?", { kind: "question", options: ["Europe", "Asia"] });
  return { project, agent, plan, playbook, deal, task, run };
}
