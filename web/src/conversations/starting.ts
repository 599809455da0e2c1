/**
 * Starting a chat takes three requests: create the run, bind it, start it. Each may be repeated, so
 * the tab only has to remember how far it got. It never stores what was written.
 */
import { v7 as newId } from "uuid";
import { api, hasCode, isRefusal, unwrap, type Run, type RunRef } from "../api";

/** The draft's idempotency key until the server has named its run, and then that run. */
type Progress = { key: string } | RunRef;

const bind = (run: RunRef) => api.POST("/chief-of-staff/conversations", { body: run });

async function runOf(path: { key: string }): Promise<RunRef> {
  const found = api.GET("/chief-of-staff/drafts/{key}", { params: { path } });
  const { projectId, runId } = await unwrap(found);
  return { projectId, runId };
}

async function cancelRunOf(draft: { key: string }) {
  const path = await runOf(draft);
  await api.POST("/projects/{projectId}/runs/{runId}/cancel", { params: { path } });
}

/** Whether neither signing in nor waiting could make the request succeed. */
const isFinal = (error: unknown) => isRefusal(error) && ![401, 429].includes(error.status);

function unlessFinal(error: unknown) {
  if (!isFinal(error)) throw error;
}

export class Start {
  private readonly slot: string;

  constructor(memberId: string) {
    this.slot = `crewroom-start-${memberId}`;
  }

  get interrupted(): boolean {
    return this.progress !== undefined;
  }

  async create(projectId: string, body: Pick<Run, "visibility"> & { firstMessage: string }) {
    const send = async (key: string) => {
      this.progress = { key };
      const params = { path: { projectId }, header: { "Idempotency-Key": key } };
      const { runId } = await unwrap(api.POST("/projects/{projectId}/runs", { params, body }));
      this.progress = { projectId, runId };
    };
    const { progress } = this;
    // An earlier chat that never started stays in My conversations, where it can be started.
    if (progress && "runId" in progress) await bind(progress).catch(unlessFinal);
    try {
      await send(progress && "key" in progress ? progress.key : newId());
    } catch (error) {
      if (!progress || !("key" in progress) || !hasCode(error, "idempotency_conflict")) throw error;
      // The key made a run of this draft before it was edited, and that answer was lost.
      await cancelRunOf(progress).catch(unlessFinal);
      await send(newId());
    }
  }

  /** Does what is left, and returns the run, if there is one. */
  async finish(): Promise<RunRef | undefined> {
    const run = await this.created();
    if (!run) return;
    try {
      await bind(run);
      await api.POST("/projects/{projectId}/runs/{runId}/start", { params: { path: run } });
      this.forget(run);
      return run;
    } catch (error) {
      if (isFinal(error)) this.forget(run);
      throw error;
    }
  }

  /** A key with no run is kept: its request may be on its way still, and the draft be sent again. */
  private async created(): Promise<RunRef | undefined> {
    const { progress } = this;
    if (!progress || "runId" in progress) return progress;
    try {
      return (this.progress = await runOf(progress));
    } catch (error) {
      if (!hasCode(error, "not_found")) throw error;
    }
  }

  private forget({ runId }: RunRef) {
    const { progress } = this;
    if (progress && "runId" in progress && progress.runId === runId) {
      sessionStorage.removeItem(this.slot);
    }
  }

  private get progress(): Progress | undefined {
    const saved = sessionStorage.getItem(this.slot);
    return saved ? (JSON.parse(saved) as Progress) : undefined;
  }

  private set progress(progress: Progress) {
    sessionStorage.setItem(this.slot, JSON.stringify(progress));
  }
}
