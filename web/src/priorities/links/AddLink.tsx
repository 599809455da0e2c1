import { NativeSelect } from "@mantine/core";
import { useState } from "react";
import { api, type TargetKind, type Target } from "../../api";
import { FormDialog } from "../../ui";
import type { DialogProps } from "../PriorityForms";
import { usePriorityWrite } from "../queries";
import { KINDS } from "./kinds";

const CHOICES = Object.entries(KINDS).map(([value, { label }]) => ({ value, label }));

export function AddLink({ priority: { priorityId, revision }, onClose }: DialogProps) {
  const [kind, setKind] = useState<TargetKind>("run");
  const [target, setTarget] = useState<Target>();
  const { action, Picker, width } = KINDS[kind];
  const add = usePriorityWrite((picked: Target) =>
    api.POST("/chief-of-staff/priorities/{priorityId}/links", {
      params: { path: { priorityId } },
      body: { ...picked, expectedRevision: revision },
    }),
  );
  return (
    <FormDialog
      title="Add link"
      action={action}
      width={width}
      disabled={!target}
      status={add}
      onSubmit={() => target && add.mutate(target, { onSuccess: onClose })}
      onClose={onClose}
    >
      <NativeSelect
        label="Kind"
        data-autofocus
        data={CHOICES}
        value={kind}
        onChange={(event) => {
          setKind(event.target.value as TargetKind);
          setTarget(undefined);
          add.reset();
        }}
      />
      <Picker key={kind} onPick={setTarget} />
    </FormDialog>
  );
}
