import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** What the model answers one request with. */
export interface ScriptedReply {
  /** An array is streamed as one chunk for each string. */
  text?: string | string[];
  calls?: { name: string; arguments?: Record<string, unknown>; id?: string }[];
  /** Pauses after this many chunks of `text` or `raw`, until `release`. */
  holdAfter?: number;
  /** Ends the stream after the text, as a dropped connection does. */
  cut?: boolean;
  /** Fails with this HTTP status, and with the three fields below. */
  status?: number;
  message?: string;
  retryAfter?: number | string;
  location?: string;
  /** Answers 401 unless the request carries this key. */
  key?: string;
  /** The whole stream: an object is sent as one event, a string exactly as it is. */
  raw?: (string | object)[];
}

/** The body of a request to either API. */
export interface ModelRequest {
  model: string;
  system?: unknown;
  messages: { role: string; content: unknown }[];
  tools?: unknown[];
}

/** A running scripted-model.mjs. A request that finds no reply queued waits for one. */
export class ScriptedModel {
  /** The API base, for `--model-url`. */
  readonly url: string;
  readonly #process: ChildProcess;

  private constructor(url: string, process: ChildProcess) {
    this.url = url;
    this.#process = process;
  }

  static async start(): Promise<ScriptedModel> {
    const child = spawn(process.execPath, [join(import.meta.dirname, "scripted-model.mjs")], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    for await (const url of createInterface(child.stdout)) return new ScriptedModel(url, child);
    throw new Error("The scripted model exited before it listened");
  }

  /** Queues replies, one for each request to come. */
  async script(...replies: ScriptedReply[]): Promise<void> {
    await this.#call("script", { method: "POST", body: JSON.stringify(replies) });
  }

  /** Lets the oldest reply that has `holdAfter` go on. */
  async release(): Promise<void> {
    await this.#call("release", { method: "POST" });
  }

  /** Waits until `count` model requests have arrived, and returns all so far. */
  async requests(count = 0): Promise<ModelRequest[]> {
    return (await this.#call(`requests?count=${String(count)}`)) as ModelRequest[];
  }

  async stop(): Promise<void> {
    const exited = once(this.#process, "exit");
    this.#process.stdin?.end();
    await exited;
  }

  async #call(path: string, init?: RequestInit): Promise<unknown> {
    const response = await fetch(`${this.url}/${path}`, init);
    if (!response.ok) throw new Error(`The scripted model refused: ${await response.text()}`);
    return response.json();
  }
}
