/** Joins the socket to the query cache: each topic's state is one entry, kept by its reducer. */
import { meQuery, projectsQuery, queryClient, reread, runKey, socketUrl, type Event } from "../api";
import { reduceBoard, reduceFlow, reduceInbox, reduceThread } from "./reducers";
import { LiveSocket, type LiveEvent } from "./socket";

export const DENIED = "denied";
export const topicKey = (topic: string) => ["live", topic];
export const connectedKey = ["connected"];

export const live = new LiveSocket(() => new WebSocket(socketUrl("/live")), {
  onEvent(event) {
    if (event.topic === "inbox") keep(event, reduceInbox);
    if (event.topic.startsWith("flow:")) keep(event, reduceFlow);
    if (event.topic.startsWith("board:")) keep(event, reduceBoard);
    if (event.topic.startsWith("thread:")) keep(event, reduceThread);
    refreshQueries(event);
  },
  onConnection(connected) {
    queryClient.setQueryData(connectedKey, connected);
    // A browser hides why a socket was refused, so ask whether the login still stands.
    if (!connected) void queryClient.invalidateQueries(meQuery, { cancelRefetch: false });
    else void queryClient.refetchQueries({ predicate: ({ state }) => state.status === "error" });
  },
});

function keep<State>(event: LiveEvent, reduce: (state: State, event: Event) => State) {
  if (event.type === "denied") queryClient.setQueryData(topicKey(event.topic), DENIED);
  else if (event.type === "snapshot") queryClient.setQueryData(topicKey(event.topic), event.data);
  else change<State>(event.topic, (state) => reduce(state, event));
}

/** Changes a topic's state, if it has one. */
export function change<State>(topic: string, update: (state: State) => State) {
  queryClient.setQueryData<State | typeof DENIED>(topicKey(topic), (state) =>
    state === undefined || state === DENIED ? state : update(state as State),
  );
}

function refreshQueries({ topic, type, data }: LiveEvent) {
  // A new role changes what any topic may show and allow.
  if (type === "projects.changed") live.refresh();
  // The inbox's snapshot follows that refresh, and also a reconnect, which may have missed a change.
  const afresh = type === "snapshot" && topic === "inbox";
  if (afresh) void reread(projectsQuery.queryKey);
  if (afresh || type === "priority.changed") rereadSoon("priorities");
  if (afresh || type === "conversation.changed") rereadSoon("conversations");
  if (type === "run.changed" || type === "gate.opened" || type === "gate.closed") {
    void reread(runKey(data.projectId, data.runId));
  }
  if (type === "snapshot" && topic.startsWith("flow:")) {
    void reread(["run", topic.slice("flow:".length)]);
  }
  if (afresh || type === "run.changed") rereadSoon("run-days", 1000);
  if (type === "capture.saved") void reread([...runKey(data.projectId, data.runId), "captures"]);
  // Whatever this topic says, even `denied`, calls for reading again what is cached under its name.
  if (type === "records.changed" && data.syncOnly) void reread([topic, "lists"]);
  else if (topic.startsWith("repositories:")) void reread([topic]);
  if (type === "file.changed" && data.document.documentType === "agent") {
    rereadSoon("agents", 400);
  }
}

const due = new Set<string>();

/** Changes come in bursts, as in an import, and a whole list should not be read for each. */
function rereadSoon(list: string, delayMs = 50) {
  if (due.has(list)) return;
  due.add(list);
  setTimeout(() => {
    due.delete(list);
    void reread([list]);
  }, delayMs);
}
