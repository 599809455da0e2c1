import { notifications } from "@mantine/notifications";
import { queryOptions, useMutation } from "@tanstack/react-query";
import { agentParams, runsKey } from "../agents/queries";
import { api, reread, unwrap, useDraftKey } from "../api";
import { useTopic, type LiveEvent } from "../live";

/** Whatever is derived from the text of playbooks is cached under this key. */
export const PLAYBOOKS = ["playbooks"];

export const sourcesQuery = (agentId: string) =>
  queryOptions({
    queryKey: [...PLAYBOOKS, "sources", agentId],
    queryFn: () => unwrap(api.GET("/agents/{agentId}/sources", agentParams(agentId))),
    staleTime: 0,
  });

/** It sits under the agent's runs, and so is reread with them. */
export const firingsQuery = (agentId: string) =>
  queryOptions({
    queryKey: [...runsKey(agentId), "firings"],
    queryFn: () => unwrap(api.GET("/agents/{agentId}/firings", agentParams(agentId))),
    staleTime: 0,
  });

function follow({ type, data }: LiveEvent) {
  const changed = type === "file.changed" && data.document.documentType !== "document";
  if (changed || type === "snapshot") void reread(PLAYBOOKS);
}

/** A playbook also reads differently once an agent that it names is renamed, turned off or deleted. */
export function useLivePlaybooks() {
  useTopic("files:user", follow);
  useTopic("files:organisation", follow);
}

interface RunNow {
  agentId: string;
  name: string;
  triggerId?: string;
  dealId?: string;
}

export function useRunNow(meta?: { inlineError: true }) {
  const draftKey = useDraftKey();
  return useMutation({
    mutationFn({ agentId, triggerId, dealId }: RunNow) {
      const body = { triggerId, dealId };
      const params = { path: { agentId }, header: draftKey.headerFor({ agentId, ...body }) };
      return unwrap(api.POST("/agents/{agentId}/run", { params, body }));
    },
    meta,
    onSuccess({ skipped }, { agentId, name }) {
      draftKey.sent();
      void reread(runsKey(agentId));
      notifications.show(
        skipped ? { color: "yellow", message: skipped } : { message: `${name} is starting a run.` },
      );
    },
  });
}
