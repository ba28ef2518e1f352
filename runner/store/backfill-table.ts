/** Backfills, their plans, and how far each has got. */
import type {
  BackfillFailure,
  BackfillId,
  BackfillRunState,
  BackfillSummary,
} from "../../common/model/backfill.ts";
import type { Subject } from "../../common/model/partitions.ts";
import { locationId } from "../../common/model/code-location.ts";
import type { Trigger } from "../../common/model/trigger.ts";
import type { RunId } from "../../common/model/run.ts";
import { partitionLabel, type BackfillPlan, type PlannedRun, type Stage } from "./backfill-plan.ts";
import type { Database } from "./database.ts";

export type BackfillRecord = Omit<BackfillSummary, "runs" | "failures" | "millisecondsLeft">;

export interface Progress {
  state: BackfillRunState;
  /** Its latest launch, which a retry goes on from. */
  run?: RunId;
  cause?: string;
}

interface RunRow {
  state: BackfillRunState;
  plan: string;
  run: RunId | null;
  cause: string | null;
}

const failuresListed = 20;

export class BackfillTable {
  private readonly database: Database;

  /** Only one runner at a time holds a store, so whatever is active as it opens was cut short. */
  constructor(database: Database) {
    this.database = database;
    database.run(
      `update backfills set json = json_set(json, '$.state', 'interrupted')
       where json ->> 'state' in ('running', 'canceling')`,
    );
  }

  insert(record: BackfillRecord, { stages, runs }: BackfillPlan): void {
    this.database.transaction(() => {
      const row = [record.id, JSON.stringify(record), JSON.stringify(stages)];
      this.database.run("insert into backfills (id, json, stages) values (?, ?, ?)", ...row);
      runs.forEach((run, number) => {
        const sql =
          "insert into backfill_runs (backfill, number, state, plan) values (?, ?, 'queued', ?)";
        this.database.run(sql, record.id, number, JSON.stringify(run));
      });
    });
  }

  update(record: BackfillRecord): void {
    this.database.run(
      "update backfills set json = ? where id = ?",
      JSON.stringify(record),
      record.id,
    );
  }

  /** A run that is not named keeps its last one. */
  setProgress(id: BackfillId, numbers: number[], { state, run, cause }: Progress): void {
    this.database.run(
      `update backfill_runs set state = ?, run = coalesce(?, run), cause = ?
       where backfill = ? and number in (select value from json_each(?))`,
      state,
      run,
      cause,
      id,
      JSON.stringify(numbers),
    );
  }

  cancelQueued(id: BackfillId): void {
    const sql =
      "update backfill_runs set state = 'canceled' where backfill = ? and state = 'queued'";
    this.database.run(sql, id);
  }

  find(id: BackfillId): BackfillRecord | undefined {
    return this.database.documents<BackfillRecord>(
      "select json from backfills where id = ?",
      id,
    )[0];
  }

  interruptedOf({ kind, name, location }: Trigger): BackfillRecord[] {
    const sql = "select json from backfills where json ->> 'state' = 'interrupted' order by number";
    const records = this.database.documents<BackfillRecord>(sql);
    return records.filter(
      ({ spec }) =>
        spec.tags?.[`dagster/${kind}_name`] === name &&
        locationId(spec.location) === locationId(location),
    );
  }

  newest(limit: number): BackfillRecord[] {
    return this.database.documents(
      "select json from backfills order by number desc limit ?",
      limit,
    );
  }

  plan(id: BackfillId): BackfillPlan & { progress: Progress[] } {
    const [stages = []] = this.database.documents<Stage[]>(
      "select stages json from backfills where id = ?",
      id,
    );
    const rows = this.database.all<RunRow>(
      "select * from backfill_runs where backfill = ? order by number",
      id,
    );
    return {
      stages,
      runs: rows.map(({ plan }) => JSON.parse(plan) as PlannedRun),
      progress: rows.map(({ state, run }) => ({ state, run: run ?? undefined })),
    };
  }

  /** Tells whether the backfill has a run for a row's stage and a key. */
  partitions(id: BackfillId): { includes(subject: Subject, key: string): boolean } {
    const { stages, runs } = this.plan(id);
    const keys = stages.map(() => new Set<string>());
    for (const { stage, partitions } of runs) for (const key of partitions) keys[stage]?.add(key);
    const byAsset = new Map(
      stages.flatMap(({ assets }, stage) => assets.map((asset) => [asset, keys[stage]])),
    );
    return {
      includes: (subject, key) =>
        ("asset" in subject ? byAsset.get(subject.asset) : keys[0])?.has(key) ?? false,
    };
  }

  summary(record: BackfillRecord): BackfillSummary {
    const counts = this.database.all<{ state: BackfillRunState; count: number }>(
      "select state, count(*) count from backfill_runs where backfill = ? group by state",
      record.id,
    );
    const runs: BackfillSummary["runs"] = {};
    for (const { state, count } of counts) {
      const shown = state === "running" && record.state === "interrupted" ? "queued" : state;
      runs[shown] = (runs[shown] ?? 0) + count;
    }
    return { ...record, runs, failures: this.failures(record.id) };
  }

  private failures(id: BackfillId): BackfillFailure[] {
    const rows = this.database.all<RunRow>(
      `select * from backfill_runs indexed by backfill_runs_by_state
       where backfill = ? and state = 'failed' order by number limit ${failuresListed}`,
      id,
    );
    return rows.map(({ plan, run, cause }) => ({
      partition: partitionLabel(JSON.parse(plan) as PlannedRun),
      run: run ?? undefined,
      cause: cause ?? "",
    }));
  }
}
