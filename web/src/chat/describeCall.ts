import type { ToolCall } from "../api";
import { toolNamed } from "../mcp/names";

type Arguments = Record<string, unknown>;
/** A verb as it is asked for, the same once it is done, and what it is done to. */
type Words = [string, string, string];

const quoted = (text: unknown, otherwise: string) =>
  typeof text === "string" ? `“${text}”` : otherwise;

function documentWords({ action, path, query }: Arguments): Words | undefined {
  const name = (typeof path === "string" && path.split("/").at(-1)) || "a document";
  if (action === "list") return ["List", "Listed", "documents"];
  if (action === "search") return ["Search for", "Searched for", quoted(query, "text")];
  if (action === "read") return ["Read", "Read", name];
  if (action === "write") return ["Write", "Wrote", name];
  if (action === "edit") return ["Edit", "Edited", name];
  if (action === "append") return ["Add to", "Added to", name];
}

function contextWords({ action, kind }: Arguments): Words | undefined {
  const item =
    typeof kind === "string"
      ? `${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind.replace("_", " ")}`
      : "an item";
  if (action === "add") return ["Attach", "Attached", item];
  if (action === "remove") return ["Detach", "Detached", item];
  if (action === "list") return ["List", "Listed", "what is attached"];
}

function dealWords({ action, fields }: Arguments): Words | undefined {
  const names = Object.keys(Object(fields) as Arguments).join(", ");
  if (action === "list") return ["List", "Listed", "deals"];
  if (action === "read") return ["Read", "Read", "the deal"];
  if (action === "activity") return ["Read", "Read", "an activity"];
  if (action === "update") return ["Update", "Updated", names || "the deal"];
}

const TOOLS = new Map<string, (args: Arguments) => Words | undefined>([
  ["document", documentWords],
  ["deal", dealWords],
  ["manage_context", contextWords],
  [
    "priorities",
    ({ action }) =>
      action === "suggest"
        ? ["Suggest", "Suggested", "a change to your Priorities"]
        : ["Read", "Read", "your Priorities"],
  ],
  ["run_agent", ({ agent }) => ["Ask", "Asked", quoted(agent, "another agent")]],
  ["remember", ({ text }) => ["Remember", "Remembered", quoted(text, "something")]],
  [
    "load_skill",
    ({ name }) =>
      name
        ? ["Load", "Loaded", `the skill ${quoted(name, "it named")}`]
        : ["List", "Listed", "the skills"],
  ],
]);

/** A tool call in a few words. A model wrote its arguments, so they may have any shape. */
export function describeCall(
  call: Pick<ToolCall, "name" | "arguments" | "state">,
  documentPath?: string,
): string {
  const outside = toolNamed(call.name);
  if (outside) return `${call.state === "done" ? "Used" : "Use"} ${outside}`;
  const words = TOOLS.get(call.name)?.({
    path: documentPath,
    ...(Object(call.arguments) as Arguments),
  });
  if (!words) return call.name;
  const [asked, done, object] = words;
  return `${call.state === "done" ? done : asked} ${object}`;
}

/** The document that a call touched or, while it has not run, the one that it names. */
export function documentOf(call: ToolCall): string | undefined {
  const { id } = Object(call.arguments) as Record<string, unknown>;
  return call.documentId ?? (call.name === "document" && typeof id === "string" ? id : undefined);
}
