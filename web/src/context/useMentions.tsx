import { Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useId, useState, type KeyboardEvent, type RefObject, type SyntheticEvent } from "react";
import { agentsQuery, api, unwrap, type Thread } from "../api";
import { useAllDeals } from "../deals/queries";
import { nameOf, parentOf } from "../files/paths";
import { useSuggestedDocuments, useFolderLabel } from "../files/scopes";
import { failureOf } from "../ui";
import classes from "./Context.module.css";
import { SubjectIcon, type Subject } from "./ContextChips";
import { matching, mentionAt } from "./mention";

const MOST_SHOWN = 8;

/** The documents at hand, and those that only the server can find. */
function useDocuments(typed: string | undefined) {
  const [q = ""] = useDebouncedValue(typed?.trim(), 120);
  const search = useQuery({
    queryKey: ["mentions", q],
    queryFn: ({ signal }) => unwrap(api.GET("/search", { params: { query: { q } }, signal })),
    enabled: q !== "",
    placeholderData: keepPreviousData,
  });
  const found = search.data?.items.map(({ document }) => document) ?? [];
  const suggested = useSuggestedDocuments(typed !== undefined);
  const all = [...suggested.documents, ...found];
  const documents = typed === undefined ? [] : [...new Map(all.map((it) => [it.id, it])).values()];
  return { documents, sources: [...suggested.lists, search] };
}

function useSubjects(thread: Thread | undefined, typed: string | undefined) {
  const enabled = typed !== undefined;
  const label = useFolderLabel();
  const agents = useQuery({ ...agentsQuery, enabled });
  const { documents, sources } = useDocuments(typed);
  const { deals, lists } = useAllDeals(enabled);
  if (!enabled) return { subjects: [] };
  const subjects = [
    ...(agents.data ?? [])
      .filter(({ agentId }) => agentId !== thread?.agentId)
      .map(({ agentId: id, name }) => ({
        kind: "agent" as const,
        id,
        label: name,
        place: "Agent",
      })),
    ...deals
      .filter(({ id }) => id !== thread?.dealId)
      .map(({ id, name }) => ({ kind: "deal" as const, id, label: name, place: "Deal" })),
    ...documents
      .filter(({ agentId }) => !agentId)
      .map(({ id, path }) => ({
        kind: "file" as const,
        id,
        label: nameOf(path),
        place: label(parentOf(path)),
      })),
  ];
  return { subjects, failure: failureOf(agents, ...lists, ...sources) };
}

/** Lets a text field attach files, agents and deals to a thread: `@` opens a list, and Enter picks. */
export function useMentions(
  thread: Thread | undefined,
  field: RefObject<HTMLTextAreaElement | null>,
  setText: (text: string) => void,
) {
  const listId = useId();
  const [typed, setTyped] = useState<ReturnType<typeof mentionAt>>();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const [index, setIndex] = useState(0);
  const mention = thread && typed?.start !== dismissedAt ? typed : undefined;
  const { subjects, failure } = useSubjects(thread, mention?.query);
  const options = matching(subjects, mention?.query ?? "").slice(0, MOST_SHOWN);
  const attach = useMutation({
    mutationFn: (path: { id: string; kind: Subject["kind"]; itemId: string }) =>
      api.PUT("/threads/{id}/context/{kind}/{itemId}", { params: { path } }),
    scope: thread && { id: thread.id },
  });

  function follow({
    currentTarget: { value, selectionStart },
  }: SyntheticEvent<HTMLTextAreaElement>) {
    const now = mentionAt(value, selectionStart);
    if (now?.query !== typed?.query) setIndex(0);
    if (!now) setDismissedAt(undefined);
    setTyped(now);
  }

  function pick({ kind, id, label }: Subject) {
    if (!thread || !mention || !field.current) return;
    attach.mutate({ id: thread.id, kind, itemId: id });
    field.current.setRangeText(`@${label} `, mention.start, mention.end, "end");
    setText(field.current.value);
    setDismissedAt(mention.start);
  }

  /** Takes the keys that are meant for the list. */
  function onKeyDown(event: KeyboardEvent) {
    const active = options[index];
    if (!active || event.shiftKey || event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (step !== undefined) setIndex((index + step) % options.length);
    else if (event.key === "Enter" || event.key === "Tab") pick(active);
    else if (event.key === "Escape") setDismissedAt(mention?.start);
    else return;
    event.preventDefault();
  }

  const open = options.length > 0;
  const list = (open || failure) && (
    <div className={classes.mentions} onMouseDown={(event) => event.preventDefault()}>
      {failure && (
        <Text role="alert" size="sm" p={8}>
          {failure}
        </Text>
      )}
      {open && (
        <div id={listId} role="listbox" aria-label="Files, agents and deals">
          {options.map((option, position) => (
            <div
              key={option.id}
              id={`${listId}-${position}`}
              role="option"
              aria-selected={position === index}
              className={classes.mention}
              onClick={() => pick(option)}
            >
              <SubjectIcon subject={option} />
              <Text span inherit truncate>
                {option.label}
              </Text>
              <Text span size="xs" c="dimmed" flex={1} ta="right" truncate>
                {option.place}
              </Text>
            </div>
          ))}
        </div>
      )}
    </div>
  );

  return {
    list,
    onKeyDown,
    fieldProps: {
      onSelect: follow,
      onInput: follow,
      onBlur: () => setTyped(undefined),
      "aria-controls": open ? listId : undefined,
      "aria-activedescendant": open ? `${listId}-${index}` : undefined,
      // Escape closes the list, and not also the drawer that the chat may be in.
      "data-mantine-stop-propagation": open || undefined,
    },
  };
}
