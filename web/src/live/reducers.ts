/** What each event does to a topic's state. Pure: a snapshot is the state, and events change it. */
import type { Event, Gate, Notification, Run, ThreadSnapshot } from "../api";

export interface InboxState {
  notifications: Notification[];
}

export interface FlowState {
  runs: Run[];
  gates: Gate[];
}

export type ThreadState = ThreadSnapshot;

function upsert<T>(items: T[], item: T, key: keyof T): T[] {
  const index = items.findIndex((other) => other[key] === item[key]);
  return index < 0 ? [...items, item] : items.with(index, item);
}

export function reduceInbox(state: InboxState, { type, data }: Event): InboxState {
  const without = (id: string) => state.notifications.filter((item) => item.id !== id);
  switch (type) {
    case "notification.added":
      return { notifications: [data, ...without(data.id)] };
    case "notification.removed":
      return { notifications: without(data.id) };
    default:
      return state;
  }
}

export function reduceFlow(state: FlowState, { type, data }: Event): FlowState {
  switch (type) {
    case "run.changed":
      return { ...state, runs: upsert(state.runs, data, "runId") };
    case "gate.opened":
      return { ...state, gates: upsert(state.gates, data, "requestId") };
    case "gate.closed":
      return { ...state, gates: state.gates.filter((gate) => gate.requestId !== data.requestId) };
    default:
      return state;
  }
}

export function reduceThread(state: ThreadState, { type, data }: Event): ThreadState {
  const { messages, turn } = state;
  switch (type) {
    case "thread.changed":
      return { ...state, thread: data };
    case "message.added":
      return {
        ...state,
        messages: upsert(messages, data, "id"),
        turn: turn && data.role === "assistant" ? { ...turn, text: "" } : turn,
      };
    case "tool.changed":
      return {
        ...state,
        messages: messages.map((message) =>
          message.id === data.messageId
            ? { ...message, tools: upsert(message.tools, data, "id") }
            : message,
        ),
      };
    case "turn.delta":
      return { ...state, turn: turn && { ...turn, text: turn.text + data.text } };
    case "turn.started":
    case "turn.waiting":
    case "turn.ended":
      return { ...state, turn: data };
    default:
      return state;
  }
}
