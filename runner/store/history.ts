/** All that is stored for one Dagster instance of a project. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Attempt } from "../../common/model/asset-status.ts";
import type { RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import { AssetTable } from "./asset-table.ts";
import { BackfillTable } from "./backfill-table.ts";
import { BasisTable } from "./basis-table.ts";
import { BuildTable } from "./build-table.ts";
import type { Change } from "./change.ts";
import { Database } from "./database.ts";
import { Activity } from "./partitions/activity.ts";
import { Catalogue } from "./partitions/catalogue.ts";
import { CellTable } from "./partitions/cell-table.ts";
import { CellWriter } from "./partitions/cell-writer.ts";
import { KeyNumbers } from "./partitions/key-numbers.ts";
import { PartitionStates } from "./partitions/states.ts";
import { RunTable } from "./run-table.ts";
import { migrations } from "./schema/migrations.ts";
import { SnapshotTable } from "./snapshot-table.ts";
import { erroredResult, failureOf, shareOfAsset } from "./step-failure.ts";

const retainedRuns = 10_000;

// Looking for old results reads all of them, which is too slow to do for each launch.
const forgetIntervalMs = 3_600_000;

export class History {
  readonly runs: RunTable;
  readonly assets: AssetTable;
  readonly snapshots: SnapshotTable;
  readonly catalogue: Catalogue;
  readonly cells: CellTable;
  readonly builds: BuildTable;
  readonly bases: BasisTable;
  readonly activity = new Activity();
  readonly partitions: PartitionStates;
  readonly backfills: BackfillTable;
  readonly database: Database;
  private readonly cellWriter: CellWriter;
  private forgottenBefore = -Infinity;

  constructor(path: string) {
    this.database = new Database(path, migrations);
    this.runs = new RunTable(this.database);
    this.assets = new AssetTable(this.database);
    this.snapshots = new SnapshotTable(this.database);
    this.catalogue = new Catalogue(this.database);
    const numbers = new KeyNumbers(this.database);
    this.cells = new CellTable(this.database, numbers);
    this.builds = new BuildTable(this.database, numbers);
    this.bases = new BasisTable(this.database);
    this.partitions = new PartitionStates(this);
    this.backfills = new BackfillTable(this.database);
    this.cellWriter = new CellWriter(this);
  }

  append(run: RunSummary, change: Change): void {
    const { at } = change;
    this.transaction(() => {
      for (const event of change.events) {
        this.runs.append(run.id, event, at);
        if (!("asset" in event)) continue;
        const { type, step, asset, ...report } = event;
        const observed = type === "observed" || undefined;
        this.assets.addReport(asset, { ...report, at, run: run.id, observed });
      }
      for (const step of change.changed) {
        const attempt = { run: run.id, step: step.key, at, partition: run.partition };
        for (const asset of step.assets) {
          const isBuilt = (): boolean =>
            this.assets.isBuiltIn(run.id, asset, step.launchedAt ?? at);
          const own = shareOfAsset(step, asset, isBuilt);
          this.assets.setAttempt(asset, attemptOf(attempt, own, change.steps));
        }
        const error = failureOf(step, change.steps);
        if (!error) continue;
        for (const { asset, name } of step.checks) {
          const result = erroredResult({ name, at, run: run.id }, error);
          if (result) this.assets.addCheckError(asset, result, step.launchedAt ?? at);
        }
      }
      this.cellWriter.write(run, change);
    });
  }

  /** Forgets what was recorded up to this time, and will not take it from the instance again. */
  wipe(asset: AssetKey, at: number): void {
    this.transaction(() => {
      this.assets.wipe(asset, at);
      this.cells.wipe(asset, at);
      this.builds.wipe(asset, at);
      this.database.run("replace into wipes values (?, ?)", asset, at);
    });
  }

  wipedAt(asset: AssetKey): number {
    const sql = "select at from wipes where asset = ?";
    return this.database.all<{ at: number }>(sql, asset)[0]?.at ?? 0;
  }

  prune(keep = retainedRuns): void {
    this.transaction(() => {
      const horizon = this.runs.keepNewest(keep);
      if (horizon === undefined || horizon < this.forgottenBefore + forgetIntervalMs) return;
      this.forgottenBefore = horizon;
      this.assets.forgetBefore(horizon);
      this.cells.forgetBefore(horizon);
      this.bases.forgetUnused();
    });
  }

  transaction(work: () => void): void {
    this.database.transaction(work);
  }

  close(): void {
    this.database.close();
  }
}

function attemptOf(
  attempt: Pick<Attempt, "run" | "step" | "at" | "partition">,
  { state, wait, error, blockedBy }: Step,
  steps: Change["steps"],
): Attempt {
  switch (state) {
    case "waiting":
      return { ...attempt, state: "queued" };
    case "running":
      return { ...attempt, state, wait };
    case "failed":
      return error ? { ...attempt, state, error } : { ...attempt, state: "canceled" };
    case "abandoned": {
      const blocker = blockedBy && steps.get(blockedBy);
      const check = blocker?.assets.length === 0 ? blocker.checks[0]?.name : undefined;
      return { ...attempt, state: "blocked", by: check ?? blockedBy ?? "" };
    }
    default:
      return { ...attempt, state };
  }
}
