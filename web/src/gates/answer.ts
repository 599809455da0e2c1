import { useMutation } from "@tanstack/react-query";
import { api, hasCode, Problem, reread, runKey, unwrap, type Gate, type Remember } from "../api";

export interface Answer {
  verb: "approve" | "reject" | "answer";
  text?: string;
  remember?: Remember;
}

const STALE =
  "This request changed since you opened it. Nothing was sent. Review it and try again.";

export const isStale = (error: unknown) => error instanceof Error && error.message === STALE;

/** Answers the gate only if it is still exactly the one that the member was looking at. */
export async function answerGate(seen: Gate, { verb, ...answer }: Answer) {
  const { projectId, runId, requestId, stateVersion } = seen;
  const route = "/projects/{projectId}/runs/{runId}/gates/{requestId}";
  const params = { path: { projectId, runId, requestId } };
  try {
    const current = await unwrap(api.GET(route, { params }));
    if (current.state !== "pending" || current.stateVersion !== stateVersion)
      throw new Error(STALE);
    const body = { expectedStateVersion: stateVersion, ...answer };
    await api.POST(`${route}/${verb}`, { params, body });
  } catch (error) {
    const gone = error instanceof Problem && error.status === 404;
    throw gone || hasCode(error, "gate_stale") ? new Error(STALE) : error;
  } finally {
    void reread(runKey(projectId, runId));
  }
}

export function useAnswer(gate: Gate) {
  return useMutation({
    mutationFn: (answer: Answer) => answerGate(gate, answer),
    meta: { inlineError: true },
  });
}
