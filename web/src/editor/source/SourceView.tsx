import { Button, Group, Text } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { Loaded } from "../../ui";
import classes from "../DocumentPage.module.css";
import { Notice } from "../Notice";
import { toField } from "./lineEndings";
import type { Source } from "./useSource";

export function SourceView({ source, editable }: { source: Source; editable: boolean }) {
  const { current, draft, conflict, error, saving } = source;
  return (
    <>
      {editable && (
        <Group className={classes.bar} gap="xs" wrap="nowrap">
          <Text size="xs" c="dimmed" flex={1} pl={8} truncate>
            {draft === undefined ? "Markdown source" : "Your changes are not saved yet"}
          </Text>
          {draft !== undefined && (
            <Button variant="default" onClick={source.discard}>
              Discard
            </Button>
          )}
          <Button disabled={draft === undefined} loading={saving} onClick={source.save}>
            {conflict ? "Replace with mine" : "Save"}
          </Button>
        </Group>
      )}
      {error && (
        <Notice title={conflict ? "Someone changed the same words." : "This was not saved."}>
          {conflict
            ? "Your text is kept here, next to the current one. Take what you need from it, then replace it."
            : error.message}
        </Notice>
      )}
      <Loaded query={current}>
        {({ text }) => (
          <div className={classes.sources}>
            <textarea
              aria-label="Markdown source"
              value={draft ?? toField(text)}
              readOnly={!editable}
              spellCheck={false}
              onChange={(event) => source.edit(event.currentTarget.value)}
              onKeyDown={getHotkeyHandler([["mod+S", () => conflict || source.save()]])}
            />
            {conflict && (
              <textarea aria-label="Current text" value={toField(conflict.text)} readOnly />
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
