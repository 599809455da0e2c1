/** MCP servers for Crewroom to call. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { TestUser } from "./server";

/** The reference server's own entry point, which speaks stdio. */
export const EVERYTHING = join(
  import.meta.dirname,
  "../node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);

/** The reference server, over streamable HTTP. `called` resolves as it starts on its first call. */
export async function everything(port = 0) {
  const child = fork(join(import.meta.dirname, "everything.mjs"), [String(port)], {
    env: {},
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const [bound] = (await once(child, "message")) as [number];
  const exited = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), exited);
  const called = once(child, "message");
  return { port: bound, called, url: `http://127.0.0.1:${bound}/mcp`, kill };
}

interface Request {
  id?: number;
  method: string;
  params?: { cursor?: string; name?: string; arguments?: object };
}

/** A server that lists one tool a page, and leaves each call for the test to answer. */
export async function scriptedServer(tools: object[]) {
  const calls: { params: Request["params"]; answer: (text: string) => void; cut: () => void }[] =
    [];
  const seen = {
    headers: {} as IncomingHttpHeaders,
    methods: [] as string[],
    status: 200,
    isModern: false,
  };

  function handle({ id, method, params }: Request, response: ServerResponse) {
    const send = (result: object) =>
      response
        .writeHead(200, { "Content-Type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    seen.methods.push(method);
    if (method === "initialize" && seen.isModern) {
      response.writeHead(400).end();
    } else if (method === "server/discover") {
      const cached = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
      send({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, ...cached });
    } else if (method === "initialize") {
      const serverInfo = { name: "scripted", version: "1" };
      send({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo });
    } else if (method === "tools/list") {
      const page = Number(params?.cursor ?? 0);
      const nextCursor = page + 1 < tools.length ? String(page + 1) : undefined;
      send({ tools: [{ inputSchema: { type: "object" }, ...tools[page] }], nextCursor });
    } else if (method === "tools/call") {
      const answer = (text: string) => send({ content: [{ type: "text", text }] });
      calls.push({ params, answer, cut: () => response.destroy() });
    } else {
      response.writeHead(202).end();
    }
  }

  const server = createServer(async (request, response) => {
    seen.headers = request.headers;
    if (seen.status !== 200) return response.writeHead(seen.status).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    handle((await json(request)) as Request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  return { url, calls, seen, stop: () => server.close().closeAllConnections() };
}

export async function allowHost(admin: TestUser, url: string) {
  const { hosts } = await admin.call<{ hosts: string[] }>("GET", "/allowed-hosts");
  await admin.call("PUT", "/allowed-hosts", { hosts: [...hosts, new URL(url).host] });
}
