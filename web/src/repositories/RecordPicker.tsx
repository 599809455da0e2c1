import { Button, Group, NativeSelect, Radio, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { IconAlertTriangle, IconSearch } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { RecordState, StoredRecord } from "../api";
import { useTopic } from "../live";
import { Callout, ErrorState, LoadingState } from "../ui";
import { fullName, RECORD_KINDS, recordsQuery, topicOf, type RecordKind } from "./queries";
import classes from "./RecordPicker.module.css";
import { RecordIcon, STATE_LABELS } from "./RecordState";

interface Props {
  projectId: string;
  kind: RecordKind;
  onChoose: (record?: StoredRecord) => void;
}

/** Chooses one of a project's stored issues or pull requests. */
export function RecordPicker(props: Props) {
  const [state, setState] = useState<RecordState | "">("open");
  const [typed, setTyped] = useInputState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const [chosen, setChosen] = useState<StoredRecord>();
  function choose(record?: StoredRecord) {
    setChosen(record);
    props.onChoose(record);
  }
  const states = Object.entries(STATE_LABELS)
    .filter(([value]) => value !== "merged" || props.kind === "pull_request")
    .map(([value, label]) => ({ value, label }));
  return (
    <Stack gap="sm">
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <NativeSelect
          label="State"
          w={110}
          data={[...states, { value: "", label: "All" }]}
          value={state}
          onChange={({ target }) => {
            setState(target.value as RecordState | "");
            choose(undefined);
          }}
        />
        <TextInput
          aria-label="Search"
          placeholder="Search"
          flex={1}
          maxLength={200}
          leftSection={<IconSearch size={14} />}
          value={typed}
          onChange={(event) => {
            setTyped(event);
            choose(undefined);
          }}
        />
      </Group>
      <Records
        {...props}
        chosen={chosen}
        onChoose={choose}
        filter={{ state: state || undefined, search }}
      />
    </Stack>
  );
}

interface ListProps extends Props {
  filter: { state?: RecordState; search: string };
  chosen?: StoredRecord;
}

function Records({ projectId, kind, filter, chosen, onChoose }: ListProps) {
  useTopic(topicOf(projectId));
  const query = useInfiniteQuery(recordsQuery(projectId, kind, filter));
  const [first] = query.data?.pages ?? [];
  if (query.error) return <ErrorState error={query.error} onRetry={() => void query.refetch()} />;
  if (!first) return <LoadingState />;

  const { coverageStart, syncing, problems } = first;
  const plural = `${RECORD_KINDS[kind].noun}s`;
  if (!coverageStart) {
    return (
      <Stack gap={2} py="md" ta="center">
        <Text size="sm" fw={550}>
          {kind === "issue"
            ? "This project has no repository."
            : "This server does not record pull requests yet."}
        </Text>
        <Note>An owner of this project can connect a repository in Settings, under Projects.</Note>
      </Stack>
    );
  }
  const records = query.data?.pages.flatMap((page) => page.items) ?? [];
  const since = new Date(coverageStart).toLocaleDateString(undefined, { dateStyle: "medium" });
  return (
    <>
      {problems.map((problem) => (
        <Callout key={problem} tone="danger" icon={<IconAlertTriangle size={16} />}>
          {problem} Its {plural} may be missing or out of date.
        </Callout>
      ))}
      {records.length > 0 && (
        <Radio.Group
          aria-label={`Stored ${plural}`}
          value={chosen ? fullName(chosen) : null}
          onChange={(name) => onChoose(records.find((it) => fullName(it) === name))}
        >
          <div className={classes.records}>
            {records.map((record) => (
              <Radio.Card key={fullName(record)} value={fullName(record)} withBorder={false}>
                <RecordIcon kind={kind} state={record.state} />
                <span>{record.title}</span>
                <small>
                  {fullName(record)} · {STATE_LABELS[record.state]}
                </small>
              </Radio.Card>
            ))}
          </div>
        </Radio.Group>
      )}
      {records.length === 0 && !syncing && problems.length === 0 && (
        <Text size="sm" c="dimmed" py="md" ta="center">
          No {plural} match.
        </Text>
      )}
      {query.hasNextPage && (
        <Button
          variant="default"
          loading={query.isFetchingNextPage}
          onClick={() => void query.fetchNextPage()}
        >
          Load more {plural}
        </Button>
      )}
      {syncing && <Note>A repository is still being synced, so more may come.</Note>}
      {kind === "pull_request" && (
        <Note>
          Recorded since {since}. Earlier pull requests are included only from connected
          repositories.
        </Note>
      )}
    </>
  );
}

function Note({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  );
}
