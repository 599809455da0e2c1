import { Anchor, NativeSelect } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import {
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import { Fragment, useState, type ReactNode } from "react";
import { api, projectsQuery, unwrap, useMe, type Run, type Target } from "../../api";
import { conversationsQuery } from "../../conversations/queries";
import { paging } from "../../files/Paged";
import { labelOf } from "../../runs/state";
import { ErrorState, failureOf } from "../../ui";

export interface PickerProps {
  /** Called with nothing when an earlier choice no longer holds. */
  onPick: (target?: Target) => void;
}

export function RunPicker({ onPick }: PickerProps) {
  return (
    <InProject onChange={onPick}>
      {(projectId) => (
        <RunSelect
          projectId={projectId}
          onChange={(run) => onPick(run && { kind: "run", projectId, runId: run.runId })}
        />
      )}
    </InProject>
  );
}

export function ConversationPicker({ onPick }: PickerProps) {
  return (
    <PagedSelect
      label="Conversation"
      plural="conversations"
      query={useInfiniteQuery(conversationsQuery)}
      option={(it) =>
        it.access === "available"
          ? { value: it.conversationId, label: `${it.title} · ${labelOf(it)}` }
          : undefined
      }
      onChange={(it) =>
        onPick(
          it?.access === "available"
            ? { kind: "conversation", projectId: it.projectId, conversationId: it.conversationId }
            : undefined,
        )
      }
    />
  );
}

interface InProjectProps {
  onChange: () => void;
  children: (projectId: string) => ReactNode;
}

/** A choice of project. What follows it starts afresh with each one, and goes if it is lost. */
export function InProject({ onChange, children }: InProjectProps) {
  const { personalProjectId } = useMe();
  const listed = useQuery(projectsQuery);
  const projects = listed.data ?? [];
  const [chosen, setChosen] = useState(personalProjectId);
  const projectId = projects.some(({ id }) => id === chosen) ? chosen : personalProjectId;
  useDidUpdate(() => onChange(), [projectId]);
  return (
    <>
      <NativeSelect
        label="Project"
        error={failureOf(listed)}
        data={projects.map(({ id, name }) => ({ value: id, label: name }))}
        value={projectId}
        onChange={(event) => setChosen(event.target.value)}
      />
      <Fragment key={projectId}>{children(projectId)}</Fragment>
    </>
  );
}

export function RunSelect(props: { projectId: string; onChange: (run?: Run) => void }) {
  const path = { projectId: props.projectId };
  const query = useInfiniteQuery({
    ...paging,
    queryKey: ["run-choices", path],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/projects/{projectId}/runs", { params: { path, query: { cursor } } })),
    gcTime: 0,
  });
  return (
    <PagedSelect
      label="Run"
      plural="runs"
      query={query}
      option={(run) =>
        run.chatDeleted ? undefined : { value: run.runId, label: `${run.title} · ${labelOf(run)}` }
      }
      onChange={props.onChange}
    />
  );
}

interface PagedSelectProps<T> {
  label: string;
  plural: string;
  query: UseInfiniteQueryResult<InfiniteData<{ items: T[] }>>;
  /** Nothing for an item that cannot be chosen. */
  option: (item: T) => { value: string; label: string } | undefined;
  onChange: (item?: T) => void;
}

export function PagedSelect<T>({ label, plural, query, option, onChange }: PagedSelectProps<T>) {
  const [value, setValue] = useState("");
  const items = query.data?.pages.flatMap((page) => page.items);
  const options = items?.flatMap((item) => option(item) ?? []) ?? [];
  function choose(next: string) {
    setValue(next);
    onChange(items?.find((it) => option(it)?.value === next));
  }
  // A choice that is no longer on screen must not be what gets linked.
  const isLost = value !== "" && (query.isError || !options.some((it) => it.value === value));
  useDidUpdate(() => {
    if (isLost) choose("");
  }, [isLost]);
  if (query.error) return <ErrorState error={query.error} onRetry={() => void query.refetch()} />;
  const prompt = !items ? "Loading…" : options.length > 0 ? "Choose…" : `No ${plural}`;
  return (
    <div>
      <NativeSelect
        label={label}
        data={[{ value: "", label: prompt }, ...options]}
        value={value}
        onChange={({ target }) => choose(target.value)}
      />
      {query.hasNextPage && (
        <Anchor component="button" type="button" fz="xs" onClick={() => void query.fetchNextPage()}>
          Load more {plural}
        </Anchor>
      )}
    </div>
  );
}
