/** Joins the socket to the query cache: each topic's state is one entry, kept by its reducer. */
import {
  agentsQuery,
  meQuery,
  projectsQuery,
  queryClient,
  reread,
  runKey,
  socketUrl,
  type Event,
} from "../api";
import { reduceFlow, reduceInbox, reduceThread } from "./reducers";
import { LiveSocket, type LiveEvent } from "./socket";

export const DENIED = "denied";
export const topicKey = (topic: string) => ["live", topic];
export const connectedKey = ["connected"];

export const live = new LiveSocket(() => new WebSocket(socketUrl("/live")), {
  onEvent(event) {
    if (event.topic === "inbox") keep(event, reduceInbox);
    if (event.topic.startsWith("flow:")) keep(event, reduceFlow);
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
  queryClient.setQueryData<State | typeof DENIED>(topicKey(event.topic), (state) => {
    if (event.type === "denied") return DENIED;
    if (event.type === "snapshot") return event.data as State;
    return state === undefined || state === DENIED ? state : reduce(state as State, event);
  });
}

function refreshQueries({ topic, type, data }: LiveEvent) {
  // The inbox answers a reconnect with a snapshot, which may stand for a missed change of projects.
  if (type === "projects.changed" || (topic === "inbox" && type === "snapshot")) {
    void reread(projectsQuery.queryKey);
    live.retryDenied();
  }
  if (type === "run.changed" || type === "gate.opened" || type === "gate.closed") {
    void reread(runKey(data.projectId, data.runId));
  }
  if (type === "snapshot" && topic.startsWith("flow:")) {
    void reread(["run", topic.slice("flow:".length)]);
  }
  if (type === "file.changed" && data.document.documentType === "agent") {
    void reread(agentsQuery.queryKey);
  }
}
