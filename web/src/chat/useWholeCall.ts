import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type ToolCall } from "../api";

/** A snapshot has only the start of a long call. The rest is read once someone opens it. */
export function useWholeCall(shown: ToolCall, threadId: string) {
  const [opened, setOpened] = useState(false);
  // A suggestion's card is made of its result, and is no use with a part of that.
  const needsAll = shown.name === "priorities";
  const path = { id: threadId, messageId: shown.messageId };
  const message = useQuery({
    queryKey: ["message", path, shown.id, shown.state],
    queryFn: () => unwrap(api.GET("/threads/{id}/messages/{messageId}", { params: { path } })),
    enabled: shown.truncated === true && (opened || needsAll),
    staleTime: Infinity,
  });
  const whole = message.data?.tools.find((it) => it.id === shown.id);
  const call = whole ?? (shown.truncated && needsAll ? { ...shown, result: null } : shown);
  return { call, message, open: () => setOpened(true) };
}
