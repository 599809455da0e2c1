import { Button, Text, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconPencil, IconPlus, IconSparkles } from "@tabler/icons-react";
import { useState } from "react";
import type { Deal, DealField } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { FormDialog, Rows, Section, TimeAgo } from "../ui";
import classes from "./Deals.module.css";
import { useChangeDeal } from "./queries";

export function Fields({ deal, canWrite }: { deal: Deal; canWrite: boolean }) {
  const [editing, edit] = useState<{ field?: DealField }>();
  const add = canWrite && (
    <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => edit({})}>
      Add a field
    </Button>
  );
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      No fields yet. An agent fills those that its fill instructions name.
    </Text>
  );
  return (
    <Section title="Fields" action={add}>
      <Rows empty={empty}>
        {deal.fields.map((field) => (
          <li key={field.name} className={classes.field}>
            <Text size="sm" c="dimmed">
              {field.name}
            </Text>
            <div>
              <div className={classes.text}>{field.value || "—"}</div>
              <Text size="xs" c="dimmed">
                {field.agentId && <IconSparkles size={11} title="An agent" />} {field.updatedBy} ·{" "}
                <TimeAgo time={field.updatedAt} />
              </Text>
            </div>
            {canWrite && (
              <ToolButton
                label={`Edit ${field.name}`}
                icon={IconPencil}
                onClick={() => edit({ field })}
              />
            )}
          </li>
        ))}
      </Rows>
      {editing && <FieldDialog id={deal.id} {...editing} onClose={() => edit(undefined)} />}
    </Section>
  );
}

function FieldDialog({
  id,
  field,
  onClose,
}: {
  id: string;
  field?: DealField;
  onClose: () => void;
}) {
  const [name, setName] = useInputState(field?.name ?? "");
  const [value, setValue] = useInputState(field?.value ?? "");
  const change = useChangeDeal({ inlineError: true });
  const save = (value: string | null) =>
    change.mutate({ id, fields: { [name]: value } }, { onSuccess: onClose });
  const remove = field && (
    <Button variant="subtle" color="gray" c="var(--cr-danger)" onClick={() => save(null)}>
      Remove field
    </Button>
  );
  return (
    <FormDialog
      title={field?.name ?? "Add a field"}
      action="Save"
      status={change}
      extraAction={remove}
      onSubmit={() => save(value)}
      onClose={onClose}
    >
      {!field && (
        <TextInput
          label="Name"
          placeholder="Next step"
          required
          data-autofocus
          value={name}
          onChange={setName}
        />
      )}
      <Textarea
        label="Value"
        data-autofocus
        autosize
        maxRows={12}
        value={value}
        onChange={setValue}
      />
    </FormDialog>
  );
}
