import { useQuery } from "@tanstack/react-query";
import type { AgentDetail } from "../api";
import { failureOf } from "../ui";
import { outputsQuery, useSetDefaultFile } from "./queries";

/** What an agent opens when its header names no file. */
const USUAL = "overview";
export const NOTHING = "none";

/** The choice of default file, which the form and the menu both offer. */
export function useDefaultFile({ agentId, defaultFile }: AgentDetail) {
  const files = useQuery(outputsQuery(agentId));
  const { config = [], outputs = [] } = files.data?.byNamespace ?? {};
  const set = useSetDefaultFile(agentId);
  const value = defaultFile ?? NOTHING;
  const paths = [USUAL, NOTHING, value, ...[...outputs, ...config].map((it) => it.relativePath)];
  const labels = new Map([
    [USUAL, "overview (default)"],
    [NOTHING, "Nothing"],
  ]);
  return {
    value,
    error: failureOf(files),
    options: [...new Set(paths)].map((path) => ({ value: path, label: labels.get(path) ?? path })),
    onChange: (path: string | null) => set.mutate(path === USUAL ? null : path),
  };
}
