import { faultInHistory } from "./history.mjs";

const start = (index, content_block) => ({ type: "content_block_start", index, content_block });
const delta = (index, change) => ({ type: "content_block_delta", index, delta: change });
const stop = (index) => ({ type: "content_block_stop", index });

const blocksOf = ({ content }) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const pick = (message, type, field) =>
  blocksOf(message)
    .filter((block) => block.type === type)
    .map((block) => block[field]);
const hasLateResult = (message) =>
  blocksOf(message)
    .slice(pick(message, "tool_result", "tool_use_id").length)
    .some((block) => block.type === "tool_result");

/** Anthropic's Messages API. */
export const anthropic = {
  keyIn: (headers) => headers["x-api-key"],

  faultIn({ model, stream, max_tokens, messages }, headers) {
    if (!headers["anthropic-version"]) return "The anthropic-version header is required";
    if (!model || !stream || !max_tokens) return "A model, max_tokens and stream are required";
    if (messages.some(({ role }) => role !== "user" && role !== "assistant")) {
      return "A role must be user or assistant";
    }
    if (messages.some(hasLateResult)) return "Tool results must come first in their message";
    return faultInHistory(
      messages.map((message) => ({
        role: message.role,
        texts: pick(message, "text", "text"),
        calls: pick(message, "tool_use", "id"),
        results: pick(message, "tool_result", "tool_use_id"),
      })),
    );
  },

  frame: (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,

  events: (texts, calls) => ({
    opening: [
      { type: "message_start", message: { usage: { input_tokens: 12, output_tokens: 1 } } },
      start(0, { type: "text", text: "" }),
      { type: "ping" },
    ],
    chunks: texts.map((text) => delta(0, { type: "text_delta", text })),
    closing: [
      stop(0),
      ...calls.flatMap(({ id, name, pieces }, position) => [
        start(position + 1, { type: "tool_use", id, name, input: {} }),
        ...pieces.map((piece) =>
          delta(position + 1, { type: "input_json_delta", partial_json: piece }),
        ),
        stop(position + 1),
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
        usage: { output_tokens: 7 },
      },
      { type: "message_stop" },
    ],
  }),
};
