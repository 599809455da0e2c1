import { NativeSelect, Text, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { api, hasCode, useDraftKey, type Priority, type PriorityState } from "../api";
import { FormDialog } from "../ui";
import { editPriority, usePriorityWrite } from "./queries";
import { STATES } from "./states";
import { Values } from "./Values";

export interface DialogProps {
  /** As it is now. */
  priority: Priority;
  onClose: () => void;
}

type Words = Pick<Priority, "outcome" | "notes">;

function WordFields({ words, onChange }: { words: Words; onChange: (words: Words) => void }) {
  return (
    <>
      <TextInput
        label="Outcome"
        required
        data-autofocus
        maxLength={200}
        value={words.outcome}
        onChange={(event) => onChange({ ...words, outcome: event.target.value })}
      />
      <Textarea
        label="Notes"
        autosize
        minRows={3}
        maxRows={12}
        value={words.notes}
        onChange={(event) => onChange({ ...words, notes: event.target.value })}
      />
    </>
  );
}

export function AddPriority({ onClose }: { onClose: () => void }) {
  const [body, setBody] = useState({ outcome: "", notes: "" });
  const draftKey = useDraftKey();
  const add = usePriorityWrite(() =>
    api.POST("/chief-of-staff/priorities", { params: { header: draftKey.headerFor(body) }, body }),
  );
  return (
    <FormDialog
      title="Add Priority"
      action="Add"
      status={add}
      onSubmit={() => add.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <WordFields words={body} onChange={setBody} />
    </FormDialog>
  );
}

export function EditPriority({ priority, onClose }: DialogProps) {
  const { priorityId, revision, outcome, notes, state } = priority;
  const [words, setWords] = useState({ outcome, notes });
  const [chosen, setChosen] = useState(state);
  // A live change must not pass as read: only a conflict puts the current values in the form.
  const [opened] = useState(revision);
  const [comparing, setComparing] = useState(false);
  const expectedRevision = comparing ? revision : opened;
  const save = usePriorityWrite(() =>
    editPriority(priorityId, { ...words, state: chosen, expectedRevision }),
  );
  const onError = (error: Error) => {
    if (hasCode(error, "priority_revision_conflict")) setComparing(true);
  };
  return (
    <FormDialog
      title="Edit Priority"
      action="Save"
      status={save}
      onSubmit={() => save.mutate(undefined, { onSuccess: onClose, onError })}
      onClose={onClose}
    >
      <WordFields words={words} onChange={setWords} />
      <NativeSelect
        label="State"
        data={Object.entries(STATES).map(([value, { label }]) => ({ value, label }))}
        value={chosen}
        onChange={(event) => setChosen(event.target.value as PriorityState)}
      />
      {comparing && <Values title="Current values" fields={{ outcome, notes, state }} />}
    </FormDialog>
  );
}

export function DeletePriority({ priority, onClose }: DialogProps) {
  const { priorityId, revision: expectedRevision, outcome } = priority;
  const params = { path: { priorityId }, query: { expectedRevision } };
  const remove = usePriorityWrite(() =>
    api.DELETE("/chief-of-staff/priorities/{priorityId}", { params }),
  );
  return (
    <FormDialog
      title="Delete this Priority?"
      action="Delete"
      status={remove}
      onSubmit={() => remove.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Text size="sm">
        “{outcome}” goes for good, with its notes and checklist. What it links to is not touched.
      </Text>
    </FormDialog>
  );
}
