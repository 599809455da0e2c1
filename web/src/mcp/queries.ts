import { queryOptions } from "@tanstack/react-query";
import { api, listAll } from "../api";

export const mcpServersQuery = queryOptions({
  queryKey: ["mcp-servers"],
  queryFn: () => listAll((query) => api.GET("/mcp-servers", { params: { query } })),
});
