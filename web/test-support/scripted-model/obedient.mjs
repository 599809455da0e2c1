/**
 * The reply of a model that keeps no state, and so serves any number of turns in any order. A line
 * `REPLIES [...]` in the prompt lists a turn's replies, and the history says which one is next.
 */
export function obey({ messages }) {
  const prompt = messages.map(({ content }) => content).join("\n");
  const replies = JSON.parse(/^REPLIES (.*)$/m.exec(prompt)[1]);
  return replies[messages.filter(({ role }) => role === "assistant").length];
}
