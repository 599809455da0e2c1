import { Autocomplete, NativeSelect, SimpleGrid, TagsInput, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, unwrap, useDraftKey, type Deal, type Pipeline } from "../api";
import { failureOf, FormDialog } from "../ui";
import { useChangeDeal, usePipelines } from "./queries";

/** Where a deal stands. An empty text is no playbook, or no particular stage. */
export interface Placing {
  playbookId: string;
  stage: string;
}

interface Draft extends Placing {
  name: string;
  contacts: string[];
}

export function pipelineLabel({ name, scope, canChoose }: Pipeline): string {
  if (scope === "org") return `${name} (organisation)`;
  return `${name} (${canChoose ? "yours" : "another member’s"})`;
}

const bodyOf = ({ playbookId, stage, ...rest }: Draft) => ({
  ...rest,
  playbookId: playbookId || null,
  stage: stage.trim() || null,
});

interface NewProps {
  projectId: string;
  placing: Placing;
  onClose: () => void;
}

export function NewDeal({ projectId, placing, onClose }: NewProps) {
  const [draft, change] = useSetState<Draft>({ name: "", contacts: [], ...placing });
  const draftKey = useDraftKey();
  const navigate = useNavigate();
  const create = useMutation({
    mutationFn() {
      const body = bodyOf(draft);
      const params = { path: { projectId }, header: draftKey.headerFor(body) };
      return unwrap(api.POST("/projects/{projectId}/deals", { params, body }));
    },
    onSuccess: ({ id }) => navigate({ to: "/deals/$dealId", params: { dealId: id } }),
    meta: { inlineError: true },
  });
  return (
    <FormDialog
      title="New deal"
      action="Create deal"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Fields projectId={projectId} draft={draft} change={change} />
    </FormDialog>
  );
}

export function EditDeal({ deal, onClose }: { deal: Deal; onClose: () => void }) {
  const { id, projectId, name, contacts, playbookId, stage } = deal;
  const [first] = useState({ name, contacts, playbookId: playbookId ?? "", stage: stage ?? "" });
  const [draft, change] = useSetState<Draft>(first);
  const save = useChangeDeal({ inlineError: true });
  // Sending only what was touched keeps what others changed while the form was open.
  const touched = Object.entries(bodyOf(draft)).filter(
    ([key]) => draft[key as keyof Draft] !== first[key as keyof Draft],
  );
  return (
    <FormDialog
      title="Edit deal"
      action="Save"
      status={save}
      onSubmit={() => save.mutate({ id, ...Object.fromEntries(touched) }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Fields projectId={projectId} draft={draft} change={change} />
    </FormDialog>
  );
}

interface FieldsProps {
  projectId: string;
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
}

function Fields({ projectId, draft, change }: FieldsProps) {
  const listed = usePipelines(projectId);
  const pipelines = (listed.data ?? []).filter(
    ({ canChoose, playbookId }) => canChoose || playbookId === draft.playbookId,
  );
  const stagesOf = (id: string) => pipelines.find((it) => it.playbookId === id)?.stages ?? [];
  const stages = stagesOf(draft.playbookId);
  return (
    <>
      <TextInput
        label="Name"
        placeholder="Acme renewal"
        required
        data-autofocus
        value={draft.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <SimpleGrid cols={2} spacing="sm">
        <NativeSelect
          label="Playbook"
          error={failureOf(listed)}
          data={[
            ...pipelines.map((it) => ({ value: it.playbookId, label: pipelineLabel(it) })),
            { value: "", label: "No playbook" },
          ]}
          value={draft.playbookId}
          onChange={({ target: { value } }) =>
            change({ playbookId: value, stage: stagesOf(value)[0] ?? "" })
          }
        />
        <Autocomplete
          label="Stage"
          placeholder={stages[0] ?? "Optional"}
          data={stages}
          filter={({ options }) => options}
          value={draft.stage}
          onChange={(stage) => change({ stage })}
        />
      </SimpleGrid>
      <TagsInput
        label="Contacts"
        description="Email addresses or whole domains. A calendar’s meetings with them are this deal’s."
        placeholder="acme.com"
        splitChars={[",", " ", ";"]}
        value={draft.contacts}
        onChange={(contacts) => change({ contacts })}
      />
    </>
  );
}
