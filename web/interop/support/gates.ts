import { expect } from "vitest";
import type { Gate } from "../../src/api";
import type { TestUser } from "../../test-support/server";
import { eventually } from "./clients";

type Place = Pick<Gate, "projectId" | "runId" | "requestId">;

const pathOf = ({ projectId, runId, requestId }: Place) =>
  `/projects/${projectId}/runs/${runId}/gates/${requestId}`;

export async function bell(user: TestUser) {
  return (await user.call<{ items: Place[] }>("GET", "/notifications")).items;
}

/** Waits until the member's bell has exactly one item, and reads its gate. */
export function nextGate(user: TestUser) {
  return eventually(async () => {
    const items = await bell(user);
    expect(items).toHaveLength(1);
    return user.call<Gate>("GET", pathOf(items[0] as Place));
  });
}

export function decide(user: TestUser, gate: Gate, verdict: string, more = {}) {
  const body = { expectedStateVersion: gate.stateVersion, ...more };
  return user.call("POST", `${pathOf(gate)}/${verdict}`, body);
}
