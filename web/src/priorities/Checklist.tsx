import { Button, Checkbox, CloseButton, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState, type SyntheticEvent } from "react";
import type { ChecklistItem, Priority } from "../api";
import { InlineError } from "../ui";
import classes from "./Priorities.module.css";
import { editPriority, useQuickWrites } from "./queries";

export function Checklist({ priority }: { priority: Priority }) {
  const [text, setText] = useState("");
  const [refused, setRefused] = useState<string[]>([]);
  const { unsaved, change, error } = useQuickWrites(
    priority.revision,
    async (checklist: ChecklistItem[], expectedRevision) =>
      (await editPriority(priority.priorityId, { expectedRevision, checklist })).revision,
  );
  const items = unsaved ?? priority.checklist;

  function append(text: string) {
    change([...items, { text, done: false }], () => setRefused((all) => [...all, text]));
  }

  function add(event: SyntheticEvent) {
    event.preventDefault();
    if (!text.trim()) return;
    append(text);
    setText("");
  }

  return (
    <div role="group" aria-label="Checklist">
      {items.map((item, index) => (
        <div key={index} className={classes.line}>
          <Checkbox
            size="xs"
            radius={4}
            className={classes.check}
            label={item.text}
            checked={item.done}
            onChange={() => change(items.with(index, { ...item, done: !item.done }))}
          />
          <CloseButton
            size="sm"
            aria-label={`Remove ${item.text}`}
            onClick={() => change(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      {refused.map((text, index) => (
        <div key={index} className={classes.line}>
          <Text size="sm" c="dimmed" flex={1} miw={0} truncate>
            Not added: {text}
          </Text>
          <Button
            variant="subtle"
            size="compact-xs"
            aria-label={`Add ${text} again`}
            onClick={() => {
              setRefused(refused.toSpliced(index, 1));
              append(text);
            }}
          >
            Add again
          </Button>
          <CloseButton
            size="sm"
            aria-label={`Discard ${text}`}
            onClick={() => setRefused(refused.toSpliced(index, 1))}
          />
        </div>
      ))}
      <form className={classes.line} onSubmit={add}>
        <IconPlus size={16} color="var(--cr-muted)" aria-hidden />
        <input
          aria-label="Add a checklist item"
          placeholder="Add a checklist item"
          maxLength={200}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </form>
      <InlineError error={error} />
    </div>
  );
}
