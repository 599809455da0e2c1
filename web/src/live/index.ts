import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { BoardState, FlowState, InboxState, ThreadState } from "./reducers";
import type { Listener } from "./socket";
import { connectedKey, DENIED, live, topicKey } from "./store";

export { loadEarlierMessages, loadMoreRuns } from "./paging";
export type { FlowState, ThreadState } from "./reducers";
export type { LiveEvent } from "./socket";

/** Watches a topic while the component is mounted. Its watchers share one subscription. */
export function useTopic(topic: string | undefined, onEvent?: Listener) {
  const notify = useEffectEvent<Listener>((event) => onEvent?.(event));
  useEffect(() => (topic ? live.watch(topic, (event) => notify(event)) : undefined), [topic]);
}

/** `state` is undefined until the snapshot arrives, and while access is denied. */
function useTopicState<State>(topic: string): { state?: State; denied: boolean } {
  useTopic(topic);
  const { data } = useQuery<State | typeof DENIED>({
    queryKey: topicKey(topic),
    queryFn: skipToken,
  });
  return data === DENIED ? { denied: true } : { state: data, denied: false };
}

export const useInbox = () => useTopicState<InboxState>("inbox");
export const useFlow = (projectId: string) => useTopicState<FlowState>(`flow:${projectId}`);
export const useBoard = (projectId: string) => useTopicState<BoardState>(`board:${projectId}`);
export const useThread = (threadId: string) => useTopicState<ThreadState>(`thread:${threadId}`);

/** True from a dropped connection until it is back. */
export function useReconnecting(): boolean {
  return useQuery<boolean>({ queryKey: connectedKey, queryFn: skipToken }).data === false;
}
