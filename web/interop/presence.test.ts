import { expect, test } from "vitest";
import type WebSocket from "ws";
import type { Awareness } from "y-protocols/awareness";
import { eventually, hocuspocusTab, syncTab } from "./support/clients";
import { useTeam } from "./support/documents";

const team = useTeam();

function others(awareness: Awareness | null) {
  const states = [...(awareness?.getStates() ?? [])];
  return states.filter(([client]) => client !== awareness?.clientID).map(([, state]) => state);
}

test("a name comes from the account, and the rest from the client", async () => {
  const { ada, bob, vera } = await team.newDocument();
  const early = await syncTab(ada);
  const impostor = await syncTab(bob);
  impostor.awareness.setLocalState({ user: { name: "Ada", id: team.ada.id, color: "red" }, at: 3 });

  const shown = { user: { name: "Bob", id: team.bob.id, color: "red" }, at: 3 };
  await eventually(() => expect(others(early.awareness)).toEqual([shown]));
  const late = await hocuspocusTab(vera);
  await eventually(() => expect(others(late.awareness)).toContainEqual(shown));
});

test("y-websocket's echo of someone else's presence does not rename them", async () => {
  const { ada, bob, vera } = await team.newDocument();
  const [first, echoing] = [await syncTab(ada), await syncTab(bob)];
  first.awareness.setLocalState({ user: { name: "" }, at: 1 });
  await eventually(() => expect(others(echoing.awareness)).toMatchObject([{ at: 1 }]));
  echoing.awareness.setLocalState({ user: { name: "" }, at: 2 });
  await eventually(() => expect(others(first.awareness)).toMatchObject([{ at: 2 }]));

  const late = await syncTab(vera);
  await eventually(() =>
    expect(others(late.awareness).sort((a, b) => a.at - b.at)).toMatchObject([
      { user: { name: "Ada" } },
      { user: { name: "Bob" } },
    ]),
  );
});

test("presence goes when a tab dies, and is back when it reconnects", async () => {
  const { ada, bob } = await team.newDocument();
  const [watcher, tab] = [await hocuspocusTab(ada), await syncTab(bob)];
  tab.awareness.setLocalState({ at: 1 });
  await eventually(() => expect(others(watcher.awareness)).toMatchObject([{ at: 1 }]));

  // Peers drop a silent client by themselves after 30 s, and renew their own state after 15.
  const causes: unknown[] = [];
  watcher.awareness?.on("change", (_: unknown, origin: unknown) => causes.push(origin));
  tab.shouldConnect = false;
  (tab.ws as unknown as WebSocket).terminate();
  await eventually(() => expect(others(watcher.awareness)).toEqual([]));
  expect(causes).not.toContain("timeout");

  await eventually(() => expect(tab.wsconnected).toBe(false));
  tab.connect();
  await eventually(() => expect(others(watcher.awareness)).toMatchObject([{ at: 1 }]));
});

test("a tab hears its own presence, which is what keeps a lone provider connected", async () => {
  const { ada } = await team.newDocument();
  const tab = await syncTab(ada);
  const heard: string[] = [];
  tab.ws?.addEventListener("message", ({ data }) => {
    heard.push(Buffer.from(data as ArrayBuffer).toString());
  });
  tab.awareness.setLocalState({ mood: "alone" });
  await eventually(() => expect(heard.join()).toContain("alone"));
});
