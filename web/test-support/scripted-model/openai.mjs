import { faultInHistory } from "./history.mjs";

const chunk = (delta, finish_reason = null) => ({
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason }],
});

/** OpenAI's Chat Completions API. */
export const openAi = {
  keyIn: (headers) => headers.authorization?.replace(/^Bearer /, ""),

  faultIn({ model, stream, tools, messages }) {
    if (!model || !stream) return "A model and stream: true are required";
    if (tools?.length === 0) return "tools cannot be an empty array";
    if (messages.some((message) => message.tool_calls?.length === 0)) {
      return "tool_calls cannot be an empty array";
    }
    const calls = messages.flatMap((message) => message.tool_calls ?? []);
    if (calls.some((call) => typeof call.function.arguments !== "string")) {
      return "A tool call's arguments must be a string";
    }
    return faultInHistory(
      messages.slice(messages[0]?.role === "system" ? 1 : 0).map((message) => ({
        role: message.role,
        texts: typeof message.content === "string" ? [message.content] : [],
        calls: (message.tool_calls ?? []).map((call) => call.id),
        results: message.role === "tool" ? [message.tool_call_id] : [],
      })),
    );
  },

  frame: (event) => `data: ${JSON.stringify(event)}\n\n`,

  events: (texts, calls) => ({
    opening: [chunk({ role: "assistant", content: "" })],
    chunks: texts.map((content) => chunk({ content })),
    closing: [
      ...calls.flatMap(({ id, name, pieces }, index) => [
        chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
        ...pieces.map((piece) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
      chunk({}, calls.length > 0 ? "tool_calls" : "stop"),
      { choices: [], usage: { prompt_tokens: 12, completion_tokens: 7 } },
      "data: [DONE]\n\n",
    ],
  }),
};
