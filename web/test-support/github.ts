/** Browser tests with a running github.mjs, on a host that the admin has allowed. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base } from "./fixtures";

export const TOKEN = "github_pat_test";

export interface Item {
  number: number;
  title?: string;
  state?: "open" | "closed" | "merged";
  pull?: boolean;
}

export interface Control {
  /** As `owner/name`. It is created if need be, and the next three fields change it. */
  repository?: string;
  /** Added or updated, each a second after the one before. */
  items?: Item[];
  remove?: number[];
  renameTo?: string;
  /** What is left of the token's rate limit, and when that ends, in seconds since the epoch. */
  remaining?: number;
  reset?: number;
  /** Until they are replaced, these answer each request whose URL contains `when`. */
  failures?: {
    when?: string;
    status: number;
    message?: string;
    headers?: Record<string, string>;
  }[];
}

interface GitHub {
  url: string;
  set: (control: Control) => Promise<unknown>;
  /** Has Ada connect a repository with these items to the project at this path. */
  connect: (project: string, repository: string, items: Item[]) => Promise<unknown>;
}

export const test = base.extend<{ github: GitHub }>({
  github: async ({ ada }, use) => {
    const script = join(import.meta.dirname, "github.mjs");
    const child = spawn(process.execPath, [script], { stdio: ["pipe", "pipe", "inherit"] });
    const [url] = (await once(createInterface(child.stdout), "line")) as [string];
    await ada.call("PUT", "/allowed-hosts", { hosts: [new URL(url).host] });
    const set = (control: Control) =>
      fetch(`${url}/control`, { method: "POST", body: JSON.stringify(control) });
    const connect: GitHub["connect"] = async (project, repository, items) => {
      await set({ repository, items });
      const body = { repository: `${url}/${repository}`, token: TOKEN };
      return ada.call("POST", `${project}/repositories`, body);
    };
    await use({ url, set, connect });
    child.stdin.end();
  },
});
