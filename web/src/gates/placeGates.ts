import type { Gate, Message } from "../api";

/**
 * The gates to show after each message, by its id. A gate follows the message whose call opened it.
 * An outside program makes no calls, so its gate follows the last message before it. One from before
 * the loaded messages is left out, unless it still waits.
 */
export function placeGates(messages: Message[], gates: Gate[]): Map<string, Gate[]> {
  const openedBy = new Map(
    messages.flatMap((message) => message.tools.map((call) => [call.requestId, message] as const)),
  );
  const placed = new Map<string, Gate[]>();
  for (const gate of gates) {
    const opened = Date.parse(gate.createdAt);
    const message =
      openedBy.get(gate.requestId) ??
      messages.findLast(({ createdAt }) => Date.parse(createdAt) <= opened) ??
      (gate.state === "pending" ? messages[0] : undefined);
    if (message) placed.set(message.id, [...(placed.get(message.id) ?? []), gate]);
  }
  return placed;
}
