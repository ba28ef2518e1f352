/** Starts, resumes and cancels backfills, and knows which are live. */
import { randomBytes } from "node:crypto";
import type { BackfillId, BackfillSpec, BackfillSummary } from "../../common/model/backfill.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import type { Instance } from "../project/instance.ts";
import type { Runner } from "../runner.ts";
import type { BuildInputs } from "../runs/opening.ts";
import type { BackfillRecord } from "../store/backfill-table.ts";
import type { History } from "../store/history.ts";
import { Backfill } from "./backfill.ts";
import { draftBackfill, type Draft } from "./draft.ts";
import { draftExactly, type ExactRequest } from "./exact.ts";

export class Backfills {
  private readonly runner: Runner;
  private readonly live = new Map<BackfillId, Backfill>();

  constructor(runner: Runner) {
    this.runner = runner;
  }

  async start(runtime: Runtime, request: BackfillSpec): Promise<BackfillId> {
    const draft = await draftBackfill(this.runner.project, runtime, request, "exact");
    if (draft.plan.runs.length === 0) throw refusal("range-complete");
    return this.begin(runtime, draft).summary.id;
  }

  /** The caller gives the id, so that it can tell after a crash whether the backfill exists. */
  async startExactly(site: Site, id: BackfillId, request: ExactRequest): Promise<void> {
    this.begin(site.runtime, await draftExactly(this.runner.project, site, request), id);
  }

  /** For a run to start, once it exists, and to wait for. */
  ahead(runtime: Runtime, draft: Omit<Draft, "preview">): BuildInputs {
    return (canceled) => {
      const backfill = this.begin(runtime, draft);
      canceled.addEventListener("abort", () => backfill.cancel());
      return { id: backfill.summary.id, over: backfill.over.then(() => backfill.summary) };
    };
  }

  resume(runtime: Runtime, id: BackfillId): Promise<BackfillId> {
    return this.runner.project.withPython(runtime, (instance) => {
      const record = instance.history.backfills.find(id);
      if (!record) throw refusal("unknown-backfill", { id });
      if (this.live.has(id)) throw refusal("backfill-not-over");
      if (record.state === "succeeded") throw refusal("backfill-succeeded");
      return Promise.resolve(this.carryOut(instance, runtime, record).summary.id);
    });
  }

  async cancel(id: BackfillId): Promise<void> {
    const backfill = this.live.get(id);
    backfill?.cancel();
    await backfill?.over;
  }

  summary({ backfills }: History, id: BackfillId): BackfillSummary | undefined {
    const record = backfills.find(id);
    return record && (this.live.get(id)?.summary ?? backfills.summary(record));
  }

  summaries(history: History, limit: number): BackfillSummary[] {
    return history.backfills.newest(limit).flatMap(({ id }) => this.summary(history, id) ?? []);
  }

  private begin(
    runtime: Runtime,
    draft: Omit<Draft, "preview">,
    id = randomBytes(4).toString("hex") as BackfillId,
  ): Backfill {
    const { instance, title, spec, pinnedConfig, plan } = draft;
    const record: BackfillRecord = {
      id,
      title,
      spec,
      pinnedConfig,
      state: "running",
      startedAt: Date.now(),
    };
    instance.history.backfills.insert(record, plan);
    return this.carryOut(instance, runtime, record);
  }

  private carryOut(
    { history, emit }: Instance,
    runtime: Runtime,
    record: BackfillRecord,
  ): Backfill {
    const { launcher, lifetime } = this.runner;
    const announce = (summary: BackfillSummary): void => {
      emit("onBackfillChanged", summary);
      emit("onAssetsChanged", undefined);
    };
    const backfill = new Backfill({ history, launcher, runtime, announce }, record);
    const release = lifetime.hold();
    this.live.set(record.id, backfill);
    announce(backfill.summary);
    void backfill.over.catch(console.error).finally(() => {
      this.live.delete(record.id);
      release();
    });
    return backfill;
  }
}
