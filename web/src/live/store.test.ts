import { afterEach, expect, test, vi } from "vitest";
import { queryClient } from "../api";
import { recordQuery, recordsQuery, repositoriesQuery, topicOf } from "../repositories/queries";
import { live } from "./store";

const record = { repositoryOwner: "acme", repositoryName: "site", number: 7 };

const CACHED: Record<string, readonly unknown[]> = {
  repositories: repositoriesQuery("launch").queryKey,
  issues: recordsQuery("launch", "issue", { search: "" }).queryKey,
  "one issue": recordQuery("launch", "issue", record).queryKey,
  "another project's": repositoriesQuery("other").queryKey,
};

afterEach(() => vi.unstubAllGlobals());

test.each([
  { syncOnly: true, stale: ["repositories", "issues"] },
  { syncOnly: false, stale: ["repositories", "issues", "one issue"] },
])("after a sync with syncOnly $syncOnly, $stale are read again", async ({ syncOnly, stale }) => {
  const socket = { onmessage: (message: { data: string }) => void message, close() {}, OPEN: 1 };
  vi.stubGlobal("location", { origin: "http://crewroom.test" });
  vi.stubGlobal("WebSocket", function () {
    return socket;
  });
  const topic = topicOf("launch");
  const push = (event: object) => socket.onmessage({ data: JSON.stringify([{ topic, ...event }]) });
  const outdated = () =>
    Object.entries(CACHED).flatMap(([name, key]) =>
      queryClient.getQueryState(key)?.isInvalidated ? name : [],
    );
  const fill = () => Object.values(CACHED).forEach((key) => queryClient.setQueryData(key, []));

  const stop = live.watch(topic, () => {});
  fill();
  push({ type: "snapshot", cursor: "1" });
  await expect.poll(outdated).toContain("one issue");
  fill();

  push({ type: "records.changed", data: { syncOnly } });
  await expect.poll(outdated).toEqual(stale);
  stop();
});
