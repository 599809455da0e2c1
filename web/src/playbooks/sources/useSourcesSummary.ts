import { useQuery } from "@tanstack/react-query";
import { reread } from "../../api";
import { useTopic } from "../../live";
import { counted } from "../../ui";
import { sourcesQuery, useLivePlaybooks } from "../queries";

/** The folded section's one line. This also keeps the open section current. */
export function useSourcesSummary(agentId: string): { summary: string; urgent?: boolean } {
  const query = sourcesQuery(agentId);
  const { data, error } = useQuery(query);
  useLivePlaybooks();
  useTopic(
    `agent:${agentId}`,
    ({ type }) => type !== "file.changed" && void reread(query.queryKey),
  );

  if (!data) return error ? { summary: "Could not be loaded", urgent: true } : { summary: "" };
  const { sources, mistakes, pending } = data;
  if (mistakes.length > 0) return { summary: counted(mistakes.length, "mistake"), urgent: true };
  if (sources.some(({ paused }) => paused)) return { summary: "Paused", urgent: true };
  if (pending.length > 0) return { summary: "Changes to apply", urgent: true };
  if (sources.length > 1) return { summary: counted(sources.length, "trigger") };
  return { summary: sources[0]?.reading ?? "Runs when someone talks to it" };
}
