/** What each event does to a topic's state. Pure: a snapshot is the state, and events change it. */
import type {
  EarlierMessages,
  Event,
  FlowColumn,
  Gate,
  Notification,
  Run,
  Task,
  ThreadSnapshot,
} from "../api";

export interface InboxState {
  notifications: Notification[];
}

export interface FlowState {
  runs: Run[];
  gates: Gate[];
  nextCursors: Record<FlowColumn, string | null>;
}

export interface BoardState {
  tasks: Task[];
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
    case "notification.changed":
      return { notifications: state.notifications.map((it) => (it.id === data.id ? data : it)) };
    case "notification.removed":
      return { notifications: without(data.id) };
    default:
      return state;
  }
}

export function reduceFlow(state: FlowState, { type, data }: Event): FlowState {
  switch (type) {
    case "run.changed":
      return { ...state, runs: mergeRuns(state.runs, [data]) };
    case "gate.opened":
      return { ...state, gates: upsert(state.gates, data, "requestId") };
    case "gate.closed":
      return { ...state, gates: state.gates.filter((gate) => gate.requestId !== data.requestId) };
    default:
      return state;
  }
}

/** A page is read beside the events, so either may bring the later state of a run. */
function mergeRuns(runs: Run[], arrivals: Run[]): Run[] {
  const byId = new Map(runs.map((run) => [run.runId, run]));
  for (const run of arrivals) {
    const known = byId.get(run.runId);
    if (!known || Date.parse(known.updatedAt) <= Date.parse(run.updatedAt))
      byId.set(run.runId, run);
  }
  return [...byId.values()];
}

/** A page that no longer continues the state, which a snapshot has replaced, would leave a gap. */
export function withMoreRuns(
  state: FlowState,
  column: FlowColumn,
  cursor: string,
  { items, nextCursor }: { items: Run[]; nextCursor: string | null },
): FlowState {
  if (state.nextCursors[column] !== cursor) return state;
  const nextCursors = { ...state.nextCursors, [column]: nextCursor };
  return { ...state, runs: mergeRuns(state.runs, items), nextCursors };
}

export function withEarlierMessages(
  state: ThreadState,
  than: string,
  { items, hasEarlier }: EarlierMessages,
): ThreadState {
  if (state.messages[0]?.id !== than) return state;
  return { ...state, messages: [...items, ...state.messages], hasEarlier };
}

export function reduceBoard(state: BoardState, { type, data }: Event): BoardState {
  if (type !== "task.changed") return state;
  const { task, removed } = data;
  if (!removed) return { tasks: upsert(state.tasks, task, "id") };
  return {
    tasks: state.tasks.filter(({ id, parentId }) => id !== task.id && parentId !== task.id),
  };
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
