/** `/mcp`, with the official TypeScript SDK as the client: both its old protocol and its new. */
import * as modern from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import type { AgentDetail, Revision, Run } from "../src/api";
import { addAgent } from "../test-support/agents";
import { personalProject } from "../test-support/runs";
import type { TestUser } from "../test-support/server";
import { eventually, hocuspocusTab, saved } from "./support/clients";
import { append, line, lines, useTeam } from "./support/documents";
import { bell, decide, nextGate } from "./support/gates";

const team = useTeam();
const info = { name: "Desk helper", version: "1" };

function where({ token }: Pick<TestUser, "token">) {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return [new URL(`${team.server.url}/mcp`), { requestInit }] as const;
}

async function withSession(user: Pick<TestUser, "token">) {
  const client = new Client(info);
  await client.connect(new StreamableHTTPClientTransport(...where(user)));
  return using(client);
}

async function sessionless(user: TestUser) {
  const client = new modern.Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(new modern.StreamableHTTPClientTransport(...where(user)));
  return using(client);
}

function using(client: Client | modern.Client) {
  onTestFinished(() => client.close());
  async function call(name: string, args: Record<string, unknown>) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const [text = "", facts = "{}"] = (content as { text: string }[]).map((block) => block.text);
    return { text, failed: isError === true, ...(JSON.parse(facts) as Record<string, string>) } as {
      text: string;
      failed: boolean;
    } & Partial<Record<"id" | "version" | "state" | "call_id", string>>;
  }
  const document = (action: string, args: object) => call("document", { action, ...args });
  return { client, call, document };
}

const member = () => team.server.addUser(randomUUID());
const ownPath = () => `user/${randomUUID()}.md`;

describe.each([
  ["with a session", withSession],
  ["without one", sessionless],
])("a client %s", (_, connect) => {
  test("lists, searches and reads what its member may, exactly as written", async () => {
    const user = await member();
    const markdown = "Quokkas *smile*.\r\n\r\n<memory> &lt;memory>\r\n";
    const { client, document } = await connect(user);
    const { id } = await document("write", { path: "user/zoo.md", markdown });
    const secret = await team.ada.createDocument(ownPath(), "Quokkas bite");

    expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual([
      "document",
      "priorities",
      "ask_user",
      "request_approval",
      "report_run",
      "wait_for_person",
    ]);
    expect(await user.markdown(String(id))).toBe(markdown);
    expect((await document("read", { path: "user/zoo.md" })).text).toBe(markdown);
    expect((await document("list", { path: "user/" })).text).toBe(`user/zoo.md (id ${id})`);
    expect((await document("search", { query: "quokkas" })).text).not.toContain("bite");
    expect((await document("search", { query: "quokkas" })).text).toContain("user/zoo.md");
    expect(await document("read", { id: secret.id })).toMatchObject({ failed: true });
    expect(await document("shred", {})).toMatchObject({ failed: true });
    await expect(client.callTool({ name: "run_agent" })).rejects.toThrow("no tool named");
  });

  test("merges with typing, across a restart, and is named in History", async () => {
    const { id } = await team.bob.createDocument(ownPath(), "Ship on Monday\n\nNotes\n");
    const { document } = await connect(team.bob);
    const { version: base } = await document("read", { id });
    await team.server.restart();
    const tab = await hocuspocusTab(team.seats(id).bob);
    append(line(tab.document, 1), " by Bob");
    await saved(tab);

    await document("write", { id, base, markdown: "Ship on Friday\n\nNotes\n" });
    await eventually(() => expect(lines(tab.document)).toEqual(["Ship on Friday", "Notes by Bob"]));
    const { items } = await team.bob.call<{ items: Revision[] }>("GET", `/documents/${id}/history`);
    expect(items[0]?.contributions[0]?.author).toMatchObject({ name: "Bob", agentName: info.name });

    const overlap = await document("write", { id, base, markdown: "Ship on Sunday\n\nNotes\n" });
    expect(overlap).toMatchObject({ failed: true, text: expect.stringContaining("on Friday") });
  });

  test("reads its member's Priorities", async () => {
    const user = await member();
    await user.call("POST", "/chief-of-staff/priorities", { outcome: "Open in Lisbon" });
    const [own, other] = [await connect(user), await connect(team.ada)];
    expect((await own.call("priorities", { action: "list" })).text).toContain("Open in Lisbon");
    expect((await other.call("priorities", { action: "list" })).text).not.toContain("Lisbon");
  });

  test("asks through the bell, and gets the answer", async () => {
    const user = await member();
    const { call } = await connect(user);
    const asked = call("ask_user", { question: "Which day?", options: ["Monday", "Friday"] });
    await decide(user, await nextGate(user), "answer", { text: "Friday" });
    expect((await asked).text).toBe(`${user.name} answered: Friday`);
  });
});

test("a write is based on its own session's read, and never on another's", async () => {
  const user = await member();
  const { id } = await user.createDocument(ownPath(), "One\n\nTwo\n");
  const [early, late] = [await withSession(user), await withSession(user)];
  await early.document("read", { id });
  await user.call("POST", `/documents/${id}/edits`, { find: "Two", replace: "Two, typed" });
  expect(await late.document("write", { id, markdown: "" })).toMatchObject({ failed: true });
  await late.document("read", { id });
  await early.document("write", { id, markdown: "First\n\nTwo\n" });
  expect(await user.markdown(id)).toBe("First\n\nTwo, typed\n");

  const alike = await sessionless(user);
  await alike.document("read", { id });
  expect((await alike.document("write", { id, markdown: "" })).text).toContain("`base`");
});

test("calls that are made at once each take effect once", async () => {
  const user = await member();
  const { id } = await user.createDocument(ownPath(), "");
  const { document } = await withSession(user);
  const words = Array.from({ length: 20 }, (_, n) => `Word${n}`);
  await Promise.all(words.map((markdown) => document("append", { id, markdown })));
  expect((await user.markdown(id)).match(/\w+/g)?.sort()).toEqual(words.sort());
});

test("a wider write waits at a gate, which outlasts other calls, a restart and its client", async () => {
  const user = await member();
  const { id } = await user.createDocument(`organisation/${randomUUID()}.md`, "Draft\n");
  const { client, call, document } = await withSession(user);
  const held = await document("append", { id, markdown: "More", wait_seconds: 0 });
  expect(held).toMatchObject({ state: "waiting", failed: false });
  expect((await document("read", { id })).text).toBe("Draft\n");
  const stranger = await withSession(team.ada);
  expect(await stranger.call("wait_for_person", held)).toMatchObject({ failed: true });

  await team.server.restart();
  const gate = await nextGate(user);
  expect(gate.prompt).toContain(`${info.name} wants to change`);
  await decide(user, gate, "approve");
  await eventually(async () => expect(await user.markdown(id)).toBe("Draft\n\nMore\n"));
  expect((await call("wait_for_person", held)).text).toContain("Saved");

  const refused = document("append", { id, markdown: "Even more" });
  await decide(user, await nextGate(user), "reject");
  expect(await refused).toMatchObject({ failed: true, text: expect.stringContaining("declined") });
  expect(await user.markdown(id)).toBe("Draft\n\nMore\n");
  await client.close();
  const runs = await user.call<{ items: Run[] }>("GET", `${await personalProject(user)}/runs`);
  expect(runs.items).toMatchObject([{ state: "idle", visibility: "private" }]);
});

test("a client's writes widen no grant and apply no trigger", async () => {
  const user = await member();
  const { agentId, documentId: id } = await addAgent(user, "Scout", "mcp_servers: []");
  const agent = (id: string) => user.call<AgentDetail>("GET", `/agents/${id}`);
  const { document } = await withSession(user);
  const { text } = await document("read", { id });
  const markdown = text.replace("mcp_servers: []", 'mcp_servers: ["*"]');
  expect(await document("write", { id, markdown })).toMatchObject({ failed: true });
  expect((await agent(agentId)).grants.mcpServers).toEqual([]);

  const path = "user/playbooks/default/subagents/twin.md";
  const twin = await document("write", { path, markdown: "---\nname: Twin\n---\nDo it all.\n" });
  const made = await user.call<{ agentId: string }>("GET", `/documents/${twin.id}`);
  expect(await agent(made.agentId)).toMatchObject({
    grants: { files: [], boards: [], mcpServers: [] },
    grantsPending: true,
  });

  const sources = () => user.call("GET", `/agents/${agentId}/sources`);
  const added = document("append", {
    path: "user/playbooks/default/PLAYBOOK.md",
    markdown: `## When: cron 0 7 * * * UTC\n\n[scout](agent:${id})`,
  });
  const gate = await nextGate(user);
  expect(await sources()).toMatchObject({ sources: [] });
  await decide(user, gate, "approve");
  await added;
  expect(await sources()).toMatchObject({ sources: [{ reading: "At 07:00 (UTC)" }] });
});

test("a client reports a run, which blocks while it asks", async () => {
  const user = await member();
  const { call } = await sessionless(user);
  const started = await call("report_run", { action: "start", text: "Deploy 1.2" });
  const { run_id } = JSON.parse(started.text) as { run_id: string };
  const path = `${await personalProject(user)}/runs/${run_id}`;
  const run = () => user.call<Run>("GET", path);
  await call("report_run", { action: "update", run_id, text: "Built." });

  const asked = call("request_approval", { run_id, summary: "Go live?" });
  const gate = await nextGate(user);
  expect(await run()).toMatchObject({
    title: "Deploy 1.2",
    agentName: info.name,
    state: "blocked",
  });
  await decide(user, gate, "approve");
  expect((await asked).text).toContain("approved");
  expect(await run()).toMatchObject({ state: "active" });

  const stranger = await sessionless(team.ada);
  const taken = await stranger.call("report_run", { action: "complete", run_id });
  expect(taken).toMatchObject({ failed: true });
  await call("report_run", { action: "complete", run_id, text: "Live." });
  expect(await run()).toMatchObject({ state: "completed" });
  expect((await call("ask_user", { run_id, question: "More?" })).text).toContain("already ended");
});

test("cancelling a client's run ends its wait, and its next call starts another", async () => {
  const user = await member();
  const { call, document } = await withSession(user);
  const asked = call("request_approval", { summary: "Go?" });
  const { projectId, runId } = await nextGate(user);
  await user.call("POST", `/projects/${projectId}/runs/${runId}/cancel`);
  expect(await asked).toMatchObject({ failed: true });
  expect(await bell(user)).toEqual([]);
  expect(await document("list", {})).toMatchObject({ failed: false });
});

test("only a member's own token gets in, and no other site's page", async () => {
  const user = await member();
  const project = await personalProject(user);
  const body = { firstMessage: "Go", executor: "external" };
  const { runId } = await user.call<Run>("POST", `${project}/runs`, body);
  const ofRun = await user.call<{ token: string }>("POST", `${project}/runs/${runId}/token`);
  await expect(withSession(ofRun)).rejects.toMatchObject({ code: 403 });
  await expect(withSession({ token: "wrong" })).rejects.toMatchObject({ code: 401 });

  const made = await user.call<{ id: string; token: string }>("POST", "/tokens", { name: "Desk" });
  const { document } = await withSession(made);
  await user.call("DELETE", `/tokens/${made.id}`);
  await expect(document("list", {})).rejects.toMatchObject({ code: 401 });

  const headers = { Authorization: `Bearer ${user.token}`, Origin: "https://other.example" };
  expect((await fetch(where(user)[0], { method: "POST", headers })).status).toBe(403);
});
