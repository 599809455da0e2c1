import { Anchor, Code, Group } from "@mantine/core";
import { IconBriefcase, IconFileText, IconLayoutKanban } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { projectsQuery, type Gate, type HeldChange } from "../api";
import { useFolderLabel } from "../files/scopes";
import { toolAtPath } from "../mcp/names";
import { useRun } from "../runs/useRun";
import { Diff } from "../ui";
import classes from "./GateCard.module.css";

/** Held tasks and fields come as changes too, at `board/` or `deals/{projectId}/{what they are}`. */
const isBoard = ({ path }: HeldChange) => path.startsWith("board/");
const isDocument = (change: HeldChange) => !isBoard(change) && !change.path.startsWith("deals/");

export function Change({ change }: { change: HeldChange }) {
  const { documentId } = change;
  const shown = useReadablePaths([change])(change.path);
  if (toolAtPath(change.path)) return <Arguments change={change} />;
  const Icon = isDocument(change)
    ? IconFileText
    : isBoard(change)
      ? IconLayoutKanban
      : IconBriefcase;
  return (
    <div>
      <Group gap={6} mb={6} fz="xs" c="dimmed" wrap="nowrap" className={classes.path}>
        <Icon size={14} />
        {documentId ? (
          <Anchor
            c="inherit"
            renderRoot={(props) => (
              <Link to="/documents/$documentId" params={{ documentId }} {...props} />
            )}
          >
            {shown}
          </Anchor>
        ) : (
          shown + (isDocument(change) ? " (new)" : "")
        )}
      </Group>
      <Diff hunks={change.diff} />
    </div>
  );
}

/** The change that an outside call holds adds its arguments to nothing. */
function Arguments({ change }: { change: HeldChange }) {
  return (
    <Code block className={classes.arguments}>
      {change.diff.flatMap(({ spans }) => spans.map(({ text }) => text)).join("")}
    </Code>
  );
}

/** Who could do what after "always". Only a named agent's changes can get one. */
export function useStandingScope({ projectId, runId, changes }: Gate) {
  const run = useRun(projectId, runId).data;
  const readable = useReadablePaths(changes);
  if (!run?.agentId || changes.length === 0) return undefined;
  const acts = changes.map((change) => {
    const tool = toolAtPath(change.path);
    if (tool) return `use ${tool}`;
    if (isDocument(change)) return `write in ${readable(change.path).replace(/[^/]*$/, "")}`;
    if (isBoard(change)) return `add to the ${readable(change.path)}`;
    return "update its fields in this project’s deals";
  });
  return `${run.agentName} ${[...new Set(acts)].join(" and ")}`;
}

/** A project's documents are filed under its id, and people know it by its name. */
function useReadablePaths(changes: HeldChange[]) {
  const label = useFolderLabel(changes.map(({ path }) => path));
  const projects = useQuery(projectsQuery).data;
  return (path: string) => {
    const [scope, projectId, ...rest] = path.split("/");
    if (scope === "board" || scope === "deals") return rest.join("/");
    if (scope === "deal") return label(path);
    const project = projects?.find(({ id }) => id === projectId);
    return scope === "project" && project ? [project.name, ...rest].join("/") : path;
  };
}
