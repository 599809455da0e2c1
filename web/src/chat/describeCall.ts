import type { ToolCall } from "../api";

/** Each action of the `document` tool, as it is asked for and once it is done. */
const DOCUMENT_VERBS = new Map([
  ["list", ["List", "Listed"]],
  ["search", ["Search for", "Searched for"]],
  ["read", ["Read", "Read"]],
  ["write", ["Write", "Wrote"]],
  ["edit", ["Edit", "Edited"]],
  ["append", ["Add to", "Added to"]],
]);

/** A tool call in a few words. A model wrote its arguments, so they may have any shape. */
export function describeCall(
  call: Pick<ToolCall, "name" | "arguments" | "state">,
  documentPath?: string,
): string {
  const { action, path = documentPath, query } = Object(call.arguments) as Record<string, unknown>;
  const verbs =
    call.name === "document" && typeof action === "string" && DOCUMENT_VERBS.get(action);
  if (!verbs) return call.name;
  const verb = verbs[call.state === "done" ? 1 : 0];
  if (action === "list") return `${verb} documents`;
  if (action === "search") return `${verb} ${typeof query === "string" ? `“${query}”` : "text"}`;
  return `${verb} ${typeof path === "string" ? path.split("/").at(-1) : "a document"}`;
}

/** The document that a call touched or, while it has not run, the one that it names. */
export function documentOf(call: ToolCall): string | undefined {
  const { id } = Object(call.arguments) as Record<string, unknown>;
  return call.documentId ?? (call.name === "document" && typeof id === "string" ? id : undefined);
}
