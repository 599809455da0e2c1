/** Runs the real `crewroom` binary on a free loopback port, with a data folder of its own. */
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const BINARY =
  process.env.CREWROOM_BIN ?? resolve(import.meta.dirname, "../../target/debug/crewroom");

// Only what a test passes may configure its server, not the developer's own CREWROOM_ variables.
const ENV = { CREWROOM_RATE_LIMIT: "off", CREWROOM_LOG: "warn" };

const { CREWROOM_TEST_POSTGRES: POSTGRES = "", CREWROOM_TEST_NATS: NATS = "" } = process.env;
export const CAN_CLUSTER = Boolean(POSTGRES && NATS);

const newFolder = () => mkdtemp(join(tmpdir(), "crewroom-"));

export class TestServer {
  /** Such as `http://127.0.0.1:41234`. It stays the same across restarts. */
  url = "";
  /** Further variables, for the next start. */
  environment: Record<string, string> = {};
  private storage: Record<string, string> = {};
  private child?: ChildProcess;
  private output?: AsyncIterator<string>;

  private constructor(
    readonly dataDir: string,
    private args: string[],
  ) {}

  /** `args` are further flags, such as `--model-url`. */
  static async start(args: string[] = []): Promise<TestServer> {
    const server = new TestServer(await newFolder(), args);
    await server.launch("127.0.0.1:0");
    return server;
  }

  /** The nodes of a new cluster, on the PostgreSQL and NATS servers that `scripts/test` starts. */
  static async startNodes(count: number): Promise<TestServer[]> {
    const [schema, key] = [`test_${randomBytes(8).toString("hex")}`, randomBytes(32)];
    await promisify(execFile)("psql", ["-X", POSTGRES, "-c", `CREATE SCHEMA ${schema}`]);
    const nodes = [];
    while (nodes.length < count) {
      const node = new TestServer(await newFolder(), ["--nats-url", NATS]);
      node.storage = { CREWROOM_DATABASE_URL: `${POSTGRES}?options=-csearch_path%3D${schema}` };
      await writeFile(join(node.dataDir, "secret.key"), key);
      await node.launch("127.0.0.1:0");
      nodes.push(node);
    }
    return nodes;
  }

  get socketUrl(): string {
    return this.url.replace("http", "ws");
  }

  /** The link that a server with no admin prints as it starts. */
  setupLink(): Promise<string> {
    return this.printed(/Create the first admin: (\S+)/);
  }

  async addUser(name: string, { admin = false } = {}): Promise<TestUser> {
    const printed = await this.command("user", "add", name, ...(admin ? ["--admin"] : []));
    const { id, token } = JSON.parse(printed) as { id: string; token: string };
    return new TestUser(this, id, name, token);
  }

  /** Runs a subcommand on this server's data and returns what it printed. */
  async command(...args: string[]): Promise<string> {
    const run = promisify(execFile);
    const { stdout } = await run(BINARY, [...args, "--data", this.dataDir], {
      env: { ...ENV, ...this.storage },
    });
    return stdout.trim();
  }

  /** Ends the process with SIGKILL, so that it saves nothing on its way out. */
  async kill() {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill("SIGKILL");
    await once(child, "exit");
  }

  /** Kills the server if it runs, and starts it on the same port and data. */
  async restart(args = this.args) {
    await this.kill();
    this.args = args;
    await this.launch(new URL(this.url).host);
  }

  /** Changes stored bytes behind the database's back, as a failing disk might. */
  async corrupt(text: string, sameLength: string) {
    const { child } = this;
    // A clean stop moves what is in the write-ahead log into the database file.
    if (child?.kill("SIGTERM")) await once(child, "exit");
    const file = join(this.dataDir, "crewroom.db");
    const bytes = await readFile(file, "latin1");
    if (!bytes.includes(text)) throw new Error(`The database does not hold ${text}`);
    await writeFile(file, bytes.replaceAll(text, sameLength), "latin1");
    await this.restart();
  }

  async stop() {
    await this.kill();
    await rm(this.dataDir, { recursive: true });
  }

  private async launch(address: string) {
    const args = ["--listen", address, "--data", this.dataDir, ...this.args];
    const env = { ...ENV, ...this.storage, ...this.environment };
    const child = spawn(BINARY, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    this.child = child;
    this.output = createInterface(child.stdout)[Symbol.asyncIterator]();
    await once(child, "spawn");
    const announced = await this.printed(/Crewroom is at (\S+)/);
    this.url ||= announced;
  }

  private async printed(pattern: RegExp): Promise<string> {
    for (;;) {
      const line = await this.output?.next();
      if (!line || line.done) throw new Error(`The server ended before it printed ${pattern}`);
      const found = pattern.exec(line.value)?.[1];
      if (found) return found;
    }
  }
}

/** A member who calls the HTTP API with their token. Paths are relative to `/api/v1`. */
export class TestUser {
  constructor(
    private readonly server: TestServer,
    readonly id: string,
    readonly name: string,
    readonly token: string,
  ) {}

  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.token}`, ...init.headers };
    return fetch(`${this.server.url}/api/v1${path}`, { ...init, headers });
  }

  /** Sends JSON, and returns the JSON of a successful answer. Any other answer throws. */
  async call<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await this.fetch(path, {
      method,
      headers: { "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() },
      body: body && JSON.stringify(body),
    });
    const text = await successText(response);
    return (text ? JSON.parse(text) : undefined) as T;
  }

  createDocument(path: string, markdown: string) {
    return this.call<{ id: string; version: string }>("POST", "/documents", { path, markdown });
  }

  async markdown(documentId: string): Promise<string> {
    return successText(await this.fetch(`/documents/${documentId}/markdown`));
  }
}

async function successText(response: Response): Promise<string> {
  // `Response.text` would drop a byte order mark.
  const text = Buffer.from(await response.arrayBuffer()).toString();
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${text}`);
  return text;
}
