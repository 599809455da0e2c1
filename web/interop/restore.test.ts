import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import WebSocket from "ws";
import { hocuspocusTab, saved, served, syncTab, syncUrl, until } from "./support/clients";
import { append, line, lines, useTeam } from "./support/documents";

const team = useTeam();

test("after a restore the stock providers are refused, and upload nothing", async () => {
  const { server } = team;
  const { ada, bob } = await team.newDocument("Before\n");
  const file = join(server.dataDir, "backup");
  await server.command("backup", file);
  const [first, second] = [await hocuspocusTab(ada), await syncTab(bob)];
  append(line(first.document), " and after");
  await saved(first);
  await until(() => lines(second.doc)[0] === "Before and after");

  await server.kill();
  await server.command("restore", file);
  const refused = new Promise((resolve) => first.on("authenticationFailed", resolve));
  await server.restart();
  await refused;
  await new Promise((resolve) => second.on("connection-error", resolve));

  const secret = new URL(await server.command("user", "link", "Ada")).hash.slice(1);
  const { headers } = await fetch(`${server.url}/api/v1/links/redeem`, {
    method: "POST",
    body: JSON.stringify({ secret, password: "correct horse" }),
    headers: { "Content-Type": "application/json" },
  });
  const seat = { ...ada, token: headers.get("set-cookie")?.split(/[=;]/)[1] ?? "" };
  // A new token is not enough for a client that names the epoch of its copy.
  const [error] = (await once(new WebSocket(`${syncUrl(seat)}&epoch=0`), "error")) as [Error];
  expect(error.message).toBe("Unexpected server response: 409");
  expect(lines(await served(seat))).toEqual(["Before"]);
});
