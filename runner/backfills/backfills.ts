/** Starts, resumes and cancels backfills, and knows which are live. */
import { randomBytes } from "node:crypto";
import type { BackfillId, BackfillSpec, BackfillSummary } from "../../common/model/backfill.ts";
import type { Runtime } from "../../common/protocol/runner.ts";
import { refusal } from "../problem-error.ts";
import type { Runner } from "../runner.ts";
import type { BuildInputs } from "../runs/opening.ts";
import type { BackfillRecord } from "../store/backfill-table.ts";
import type { History } from "../store/history.ts";
import { Backfill } from "./backfill.ts";
import { draftBackfill, type Draft } from "./draft.ts";

export class Backfills {
  private readonly runner: Runner;
  private readonly live = new Map<BackfillId, Backfill>();

  constructor(runner: Runner) {
    this.runner = runner;
  }

  async start(runtime: Runtime, request: BackfillSpec): Promise<BackfillId> {
    const draft = await draftBackfill(this.runner.project, runtime, request);
    if (draft.plan.runs.length === 0) throw refusal("No partition in that range needs a run.");
    return this.begin(runtime, draft).summary.id;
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
    return this.runner.project.withPython(runtime, ({ history }) => {
      const record = history.backfills.find(id);
      if (!record) throw refusal(`There is no backfill ${id} in this Dagster instance.`);
      if (this.live.has(id)) throw refusal("That backfill has not ended yet.");
      if (record.state === "succeeded") throw refusal("Every run of that backfill has succeeded.");
      return Promise.resolve(this.carryOut(history, runtime, record).summary.id);
    });
  }

  async cancel(id: BackfillId): Promise<void> {
    const backfill = this.live.get(id);
    backfill?.cancel();
    await backfill?.over;
  }

  summary(id: BackfillId): BackfillSummary | undefined {
    const stored = this.runner.project.histories.current?.backfills;
    const record = stored?.find(id);
    return this.live.get(id)?.summary ?? (record && stored?.summary(record));
  }

  summaries(limit: number): BackfillSummary[] {
    const records = this.runner.project.histories.current?.backfills.newest(limit) ?? [];
    return records.flatMap(({ id }) => this.summary(id) ?? []);
  }

  private begin(runtime: Runtime, draft: Omit<Draft, "preview">): Backfill {
    const { history, title, spec, pinnedConfig, plan } = draft;
    const id = randomBytes(4).toString("hex") as BackfillId;
    const record: BackfillRecord = {
      id,
      title,
      spec,
      pinnedConfig,
      state: "running",
      startedAt: Date.now(),
    };
    history.backfills.insert(record, plan);
    return this.carryOut(history, runtime, record);
  }

  private carryOut(history: History, runtime: Runtime, record: BackfillRecord): Backfill {
    const { project, launcher, lifetime } = this.runner;
    const announce = (summary: BackfillSummary): void => {
      project.emit("onBackfillChanged", summary);
      project.emit("onAssetsChanged", undefined);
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
