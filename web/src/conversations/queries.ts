import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, unwrap } from "../api";
import { paging } from "../files/Paged";

export const conversationsQuery = infiniteQueryOptions({
  ...paging,
  queryKey: ["conversations"],
  queryFn: ({ pageParam: cursor }) =>
    unwrap(
      api.GET("/chief-of-staff/conversations", { params: { query: { cursor, pageSize: 20 } } }),
    ),
  // A copy that is not on screen is not kept current, and may hold a project that has been lost.
  gcTime: 0,
});
