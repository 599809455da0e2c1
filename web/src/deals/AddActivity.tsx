import { NativeSelect, SimpleGrid, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, useDraftKey } from "../api";
import { FormDialog } from "../ui";
import { CHANNEL_CHOICES, type Channel } from "./channels";

export function AddActivity({ dealId, onClose }: { dealId: string; onClose: () => void }) {
  const [kind, setKind] = useInputState<Channel>("note");
  const [title, setTitle] = useInputState("");
  const [text, setText] = useInputState("");
  const [when, setWhen] = useInputState("");
  const [participants, setParticipants] = useState<string[]>([]);
  const draftKey = useDraftKey();
  const add = useMutation({
    mutationFn() {
      const occurredAt = when ? new Date(when).toISOString() : undefined;
      const body = { kind, text, participants, occurredAt, title: title.trim() || undefined };
      const params = { path: { dealId }, header: draftKey.headerFor(body) };
      return api.POST("/deals/{dealId}/activities", { params, body });
    },
    onSuccess: onClose,
    meta: { inlineError: true },
  });
  return (
    <FormDialog
      title="Add an activity"
      action="Add"
      status={add}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <NativeSelect label="Kind" data={CHANNEL_CHOICES} value={kind} onChange={setKind} />
        <TextInput type="datetime-local" label="When, if not now" value={when} onChange={setWhen} />
      </SimpleGrid>
      <TextInput label="Title" placeholder="Optional" value={title} onChange={setTitle} />
      <Textarea
        label={kind === "meeting" ? "Transcript" : "Text"}
        placeholder="Paste it here, as it is"
        required
        data-autofocus
        rows={8}
        value={text}
        onChange={setText}
      />
      {kind !== "note" && (
        <TagsInput
          label="Participants"
          placeholder="Names or addresses, with commas"
          value={participants}
          onChange={setParticipants}
        />
      )}
    </FormDialog>
  );
}
