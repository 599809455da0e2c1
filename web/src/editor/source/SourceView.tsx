import { Button, Group, Text } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { useId } from "react";
import { ErrorState, LoadingState } from "../../ui";
import classes from "../DocumentPage.module.css";
import { KeepText } from "../KeepText";
import { Notice } from "../Notice";
import { toField } from "./lineEndings";
import type { Source } from "./useSource";

interface Props {
  source: Source;
  editable: boolean;
}

export function SourceView({ source, editable }: Props) {
  const { draft, conflict, error, saving } = source;
  const discard = draft !== undefined && (
    <Button variant="default" onClick={source.discard}>
      Discard
    </Button>
  );
  return (
    <>
      {editable && (
        <Group className={classes.bar} gap="xs" wrap="nowrap">
          <Text size="xs" c="dimmed" flex={1} pl={8} truncate>
            {draft === undefined ? "Markdown source" : "Your changes are not saved yet"}
          </Text>
          {discard}
          <Button disabled={draft === undefined} loading={saving} onClick={source.save}>
            {conflict ? "Replace with mine" : "Save"}
          </Button>
        </Group>
      )}
      {!editable && draft !== undefined && (
        <Notice
          title="Your changes to the Markdown cannot be saved from this tab."
          actions={
            <KeepText name="Unsent text.md" text={draft}>
              {discard}
            </KeepText>
          }
        >
          Keep the text before you discard it.
        </Notice>
      )}
      {error && (
        <Notice title={conflict ? "Someone changed the same words." : "This was not saved."}>
          {conflict
            ? "Your text is kept here, with the current one below it. Take what you need from that, then replace it."
            : error.message}
        </Notice>
      )}
      <Fields source={source} editable={editable} />
    </>
  );
}

function Fields({ source, editable }: Props) {
  const { current, draft, conflict } = source;
  const currentId = useId();
  const text = draft ?? (current.data && toField(current.data.text));
  if (text === undefined) {
    if (!current.error) return <LoadingState />;
    return <ErrorState error={current.error} onRetry={() => void current.refetch()} />;
  }
  return (
    <div className={classes.sources}>
      <textarea
        aria-label="Markdown source"
        value={text}
        readOnly={!editable}
        spellCheck={false}
        onChange={(event) => source.edit(event.currentTarget.value)}
        onKeyDown={getHotkeyHandler([["mod+S", () => conflict || source.save()]])}
      />
      {conflict && (
        <>
          <label htmlFor={currentId}>Current text</label>
          <textarea id={currentId} value={toField(conflict.text)} readOnly />
        </>
      )}
    </div>
  );
}
