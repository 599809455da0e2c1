/**
 * Starting a chat takes three requests: create the run, bind it, start it. Each may be repeated, so
 * the tab only has to remember how far it got. It never stores what was written.
 */
import { v7 as newId } from "uuid";
import { api, hasCode, isRefusal, unwrap, type Run, type RunRef } from "../api";

/** The draft's idempotency key until the server has named its run, and then that run. */
type Progress = { key: string } | RunRef;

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
    await send(progress && "key" in progress ? progress.key : newId()).catch((error: unknown) => {
      // The key belongs to an earlier draft, whose answer was lost.
      if (hasCode(error, "idempotency_conflict")) return send(newId());
      throw error;
    });
  }

  /** Does what is left, and returns the run, if there is one. */
  async finish(): Promise<RunRef | undefined> {
    const run = await this.created();
    if (!run) return;
    try {
      await api.POST("/chief-of-staff/conversations", { body: run });
      await api.POST("/projects/{projectId}/runs/{runId}/start", { params: { path: run } });
      this.forget(run);
      return run;
    } catch (error) {
      if (isRefusal(error) && ![401, 429].includes(error.status)) this.forget(run);
      throw error;
    }
  }

  /** A key with no run is kept: its request may be on its way still, and the draft be sent again. */
  private async created(): Promise<RunRef | undefined> {
    const { progress } = this;
    if (!progress || "runId" in progress) return progress;
    try {
      const found = api.GET("/chief-of-staff/drafts/{key}", { params: { path: progress } });
      const { projectId, runId } = await unwrap(found);
      return (this.progress = { projectId, runId });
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
