import { Autocomplete, Checkbox, NativeSelect, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import {
  api,
  canContribute,
  projectsQuery,
  reread,
  useDraftKey,
  type AgentDetail,
  type AgentSources,
  type Source,
} from "../../api";
import { useFolderLabel } from "../../files/scopes";
import { failureOf, FormDialog } from "../../ui";
import { PLAYBOOKS } from "../queries";
import { TriggerFields } from "../TriggerFields";
import { blankTrigger } from "../triggers";

interface Props {
  agent: AgentDetail;
  all: AgentSources;
  /** The trigger to change. Without it, one is added. */
  source?: Source;
  onClose: () => void;
}

export function SourceDialog({ agent: { agentId, scope }, all, source, onClose }: Props) {
  const [trigger, setTrigger] = useState(source?.trigger ?? blankTrigger("cron"));
  const [prose, setProse] = useInputState(source?.prose ?? "");
  const [stage, setStage] = useState(source?.stage ?? "");
  const [projectId, setProjectId] = useInputState("");
  const [approveWrites, setApproveWrites] = useInputState(true);
  const listed = useQuery(projectsQuery);
  const projects = (listed.data ?? []).filter(canContribute);
  const label = useFolderLabel();
  const draftKey = useDraftKey();
  const asksToWrite = !source && all.unapprovedWrites.length > 0;

  const save = useMutation({
    async mutationFn() {
      const block = { trigger, prose, stage: stage.trim() || null };
      if (source) {
        await api.PUT("/triggers/{id}", { params: { path: { id: source.id } }, body: block });
        return;
      }
      const body = {
        ...block,
        approveWrites: asksToWrite && approveWrites,
        projectId: projectId || null,
      };
      const params = { path: { agentId }, header: draftKey.headerFor(body) };
      await api.POST("/agents/{agentId}/triggers", { params, body });
    },
    onSettled: () => reread(PLAYBOOKS),
    meta: { inlineError: true },
  });

  return (
    <FormDialog
      title={source ? "Edit trigger" : "Add a trigger"}
      action={source ? "Save" : "Add trigger"}
      status={save}
      onSubmit={() => save.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <TriggerFields trigger={trigger} onChange={setTrigger} />
      <Textarea
        label="What to do then"
        description="Optional. The run gets these words beside the agent’s instructions."
        autosize
        maxRows={8}
        value={prose}
        onChange={setProse}
      />
      <Autocomplete
        label="Only for deals in this stage"
        placeholder="Not tied to a stage"
        data={all.stages}
        value={stage}
        onChange={setStage}
      />
      {!source && scope === "org" && (
        <NativeSelect
          label="Project"
          description="Where its runs are shared, if the playbook names no project yet."
          data={[
            { value: "", label: "The playbook’s own" },
            ...projects.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value={projectId}
          error={failureOf(listed)}
          onChange={setProjectId}
        />
      )}
      {asksToWrite && (
        <Checkbox
          label="Let it write there without asking"
          description={`Otherwise each run waits for approval to write in ${all.unapprovedWrites.map(label).join(", ")}.`}
          checked={approveWrites}
          onChange={setApproveWrites}
        />
      )}
    </FormDialog>
  );
}
