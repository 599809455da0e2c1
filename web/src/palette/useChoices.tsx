import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { agentsQuery, api, projectsQuery, unwrap, type Document } from "../api";
import { DocumentIcon } from "../files/DocumentIcon";
import { nameOf, parentOf } from "../files/paths";
import { useSuggestedDocuments, useFolderLabel } from "../files/scopes";
import { labelOf, RunStateIcon } from "../runs/state";
import { AgentAvatar, failureOf } from "../ui";
import { useActions, usePlaces, type Choice } from "./commands";

const MOST_IN_A_GROUP = 6;

/** The first few items whose name holds every word. Those that start with the text lead. */
function best<T>(items: T[], text: string, name: (item: T) => string): T[] {
  const wanted = text.toLowerCase();
  const words = wanted.split(/\s+/);
  const found = items.filter((item) => words.every((it) => name(item).toLowerCase().includes(it)));
  const leading = found.filter((item) => name(item).toLowerCase().startsWith(wanted));
  return [...new Set([...leading, ...found])].slice(0, MOST_IN_A_GROUP);
}

/** What only the server can find: runs by their title, and documents by their text. */
function useFound(text: string) {
  const [q] = useDebouncedValue(text, 120);
  const params = { query: { q, pageSize: MOST_IN_A_GROUP } };
  const search = useQuery({
    queryKey: ["palette", q],
    queryFn: ({ signal }) =>
      Promise.all([
        unwrap(api.GET("/runs", { params, signal })),
        unwrap(api.GET("/search", { params, signal })),
      ]),
    enabled: q !== "",
    gcTime: 0,
  });
  // Enter must never open what an earlier text found.
  const [runs, hits] = (q === text && search.data) || [];
  return {
    runs: runs?.items ?? [],
    documents: hits?.items.map(({ document }) => document) ?? [],
    searching: text !== "" && !runs && !search.error,
    search,
  };
}

/** The palette's groups for a text. What the server finds goes last, so nothing moves when it comes. */
export function useChoices(text: string) {
  const agents = useQuery(agentsQuery);
  const projects = useQuery(projectsQuery);
  const suggested = useSuggestedDocuments();
  const recent = suggested.documents
    .filter(({ agentId }) => !agentId)
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
  const named = best(recent, text, ({ path }) => nameOf(path));
  const { runs, documents, searching, search } = useFound(text);
  const folderLabel = useFolderLabel(documents.map(({ path }) => path));

  const ofDocument = (document: Document): Choice => ({
    id: document.id,
    label: nameOf(document.path),
    icon: <DocumentIcon document={document} />,
    place: folderLabel(parentOf(document.path)),
    link: { to: "/documents/$documentId", params: { documentId: document.id } },
  });
  const namedAgents = best(agents.data ?? [], text, ({ name }) => name);
  const listed = [...named.map(({ id }) => id), ...namedAgents.map((it) => it.documentId)];

  const groups: Record<string, Choice[]> = {
    Actions: best(useActions(), text, ({ label }) => label),
    Agents: namedAgents.map(({ agentId, name, scope }) => ({
      id: agentId,
      label: name,
      icon: <AgentAvatar agentId={agentId} name={name} size={16} />,
      place: scope === "user" ? "Only you" : "Organisation",
      link: { to: "/agents/$agentId", params: { agentId } },
    })),
    Documents: named.map(ofDocument),
    "Go to": best(usePlaces(), text, ({ label }) => label),
    Runs: runs.map((run) => ({
      id: run.runId,
      label: run.title,
      icon: <RunStateIcon state={run.state} size={16} />,
      place: `${labelOf(run)} · ${projects.data?.find(({ id }) => id === run.projectId)?.name ?? "…"}`,
      link: {
        to: "/projects/$projectId/runs/$runId",
        params: { projectId: run.projectId, runId: run.runId },
      },
    })),
    "In the text": documents.filter(({ id }) => !listed.includes(id)).map(ofDocument),
  };
  return {
    groups: Object.entries(groups).filter(([, choices]) => choices.length > 0),
    searching,
    failure: failureOf(agents, projects, ...suggested.lists, search),
  };
}
