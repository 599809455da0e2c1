import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient, type QueryKey } from "@tanstack/react-query";
import { hasCode, isRefusal } from "./problem";

declare module "@tanstack/react-query" {
  interface Register {
    /** A failed mutation shows a toast, unless its screen shows the error itself. */
    mutationMeta: { inlineError?: boolean };
  }
}

/** All server state lives here. Requests fill it and `/live` events keep it current. */
export const queryClient = new QueryClient({
  defaultOptions: {
    // The browser's idea of being online says nothing about a server on this machine or network.
    queries: {
      networkMode: "always",
      staleTime: 10_000,
      retry: (failures, error) => failures < 2 && !isRefusal(error),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      noticeSignOut(error);
      if (!mutation.meta?.inlineError) notifications.show({ color: "red", message: error.message });
    },
  }),
});

function noticeSignOut(error: Error) {
  if (hasCode(error, "unauthenticated")) queryClient.setQueryData(["me"], null);
}

/** Reads queries again after a change. A read already on its way may predate it, so it is dropped. */
export async function reread(queryKey: QueryKey) {
  await queryClient.cancelQueries({ queryKey });
  await queryClient.invalidateQueries({ queryKey });
}
