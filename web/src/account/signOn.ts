import { queryOptions, useMutation } from "@tanstack/react-query";
import { api, unwrap, type NewAttempt } from "../api";

/** All that depends on the provider is cached under this key. */
export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: () => unwrap(api.GET("/status")),
});

/** Leaves for the provider, to come back to this page unless the attempt names another. */
export function useSignOn() {
  return useMutation({
    async mutationFn(attempt: NewAttempt) {
      const returnTo = location.href.slice(location.origin.length);
      const { url } = await unwrap(api.POST("/sso/attempts", { body: { returnTo, ...attempt } }));
      location.assign(url);
    },
  });
}
