/** A snapshot holds only the newest part of a long list. These read on, into the same state. */
import { api, unwrap, type FlowColumn } from "../api";
import { withEarlierMessages, withMoreRuns, type FlowState, type ThreadState } from "./reducers";
import { change } from "./store";

export async function loadMoreRuns(projectId: string, column: FlowColumn, cursor: string) {
  const params = { path: { projectId }, query: { column, cursor, pageSize: 100 } };
  const page = await unwrap(api.GET("/projects/{projectId}/runs", { params }));
  change<FlowState>(`flow:${projectId}`, (state) => withMoreRuns(state, column, cursor, page));
}

export async function loadEarlierMessages(id: string, messageId: string) {
  const params = { path: { id, messageId }, query: { pageSize: 100 } };
  const page = await unwrap(api.GET("/threads/{id}/messages/{messageId}/earlier", { params }));
  change<ThreadState>(`thread:${id}`, (state) => withEarlierMessages(state, messageId, page));
}
