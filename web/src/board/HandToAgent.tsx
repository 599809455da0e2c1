import { NativeSelect, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import {
  allAgentsQuery,
  api,
  unwrap,
  useDraftKey,
  useProject,
  type Task,
  type Visibility,
} from "../api";
import { NoModelNotice } from "../chat/NoModelNotice";
import { VisibilitySelect } from "../projects/VisibilitySelect";
import { failureOf, FormDialog } from "../ui";
import { paramsOf } from "./boardContext";

const AUDIENCES = {
  private: "The card will not link to the run.",
  project: "A shared run takes only the organisation's agents.",
};

export function HandToAgent({ task, onClose }: { task: Task; onClose: () => void }) {
  const personal = useProject(task.projectId)?.personal;
  const [visibility, setVisibility] = useState<Visibility>("private");
  const [chosen, setChosen] = useInputState("");
  const [note, setNote] = useInputState("");
  const listed = useQuery(allAgentsQuery);
  const agents = (listed.data ?? []).filter(
    ({ enabled, scope, shadowedBy }) =>
      enabled && (visibility === "private" ? !shadowedBy : scope === "org"),
  );
  const agentId = agents.find((agent) => agent.agentId === chosen)?.agentId;
  const draftKey = useDraftKey();
  const navigate = useNavigate();
  const hand = useMutation({
    mutationFn() {
      const body = { agentId, visibility, note: note.trim() || undefined };
      const params = { ...paramsOf(task), header: draftKey.headerFor(body) };
      return unwrap(api.POST("/projects/{projectId}/tasks/{taskId}/runs", { params, body }));
    },
    meta: { inlineError: true },
    onSuccess({ projectId, runId }) {
      // The card leads to a run that everyone can see. Nothing on the Board leads to any other.
      if (personal || visibility === "project") return onClose();
      return navigate({ to: "/projects/$projectId/runs/$runId", params: { projectId, runId } });
    },
  });
  return (
    <FormDialog
      title="Hand to an agent"
      action="Start run"
      status={hand}
      onSubmit={hand.mutate}
      onClose={onClose}
    >
      <Text size="sm" c="dimmed">
        The agent works on “{task.title}” by itself, and rings the bell if it needs you.
      </Text>
      <NoModelNotice />
      <NativeSelect
        label="Agent"
        error={failureOf(listed)}
        data-autofocus
        data={[
          { value: "", label: "Coordinator" },
          ...agents.map((agent) => ({ value: agent.agentId, label: agent.name })),
        ]}
        value={agentId ?? ""}
        onChange={setChosen}
      />
      {!personal && (
        <VisibilitySelect
          label="Who can see it"
          description={AUDIENCES[visibility]}
          value={visibility}
          onChange={setVisibility}
        />
      )}
      <Textarea
        label="Note for the agent"
        placeholder="Optional"
        autosize
        minRows={2}
        value={note}
        onChange={setNote}
      />
    </FormDialog>
  );
}
