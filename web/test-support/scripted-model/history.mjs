/**
 * Why a strict provider would refuse a history, if it would.
 *
 * @param {{role: string, texts: string[], calls: string[], results: string[]}[]} messages
 *   Either API's messages, with the ids of their calls and results. `tool` is OpenAI's role.
 */
export function faultInHistory(messages) {
  if (messages[0]?.role !== "user") return "The first message must be the user's";
  if (messages.at(-1).role === "assistant") return "The last message cannot be the assistant's";

  const seen = new Set();
  const unanswered = new Set();
  const withoutResult = () => `No result follows the tool call ${[...unanswered].join(", ")}`;

  for (const [index, { role, texts, calls, results }] of messages.entries()) {
    const at = `messages[${index}]`;
    if (texts.some((text) => !text.trim()) || texts.length + calls.length + results.length === 0) {
      return `${at} has empty content`;
    }
    if (role !== "tool" && role === messages[index - 1]?.role) {
      return `${at} repeats the role ${role}: roles must alternate`;
    }
    for (const id of results) {
      if (!unanswered.delete(id)) return `${at} has a result for ${id}, which no call awaits`;
    }
    if (role !== "tool" && unanswered.size > 0) return withoutResult();
    for (const id of calls) {
      if (!/^[\w-]{1,40}$/.test(id)) return `${at} has the invalid tool call id ${id}`;
      if (seen.has(id)) return `${at} repeats the tool call id ${id}`;
      seen.add(id);
      unanswered.add(id);
    }
  }
  return unanswered.size > 0 ? withoutResult() : undefined;
}
