import { useMutation } from "@tanstack/react-query";
import { api, useDraftKey, type NewTask } from "../api";

export function useAddTask(projectId: string) {
  const draftKey = useDraftKey();
  return useMutation({
    mutationFn: (body: NewTask) =>
      api.POST("/projects/{projectId}/tasks", {
        params: { path: { projectId }, header: draftKey.headerFor(body) },
        body,
      }),
    meta: { inlineError: true },
    onSuccess: draftKey.sent,
  });
}
