/** Each cell's attempts, and its latest result. */
import { cachedBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { subjectId, type CellAttempt, type Subject } from "../../../common/model/partitions.ts";
import type { Database } from "../database.ts";
import { numberOf, type KeyNumbers } from "./key-numbers.ts";
import type { KeySet } from "./key-set.ts";

export interface Origin {
  run: string;
  backfill?: string;
  /** A materialization or a check's result, which stands even if the step then fails. */
  reported: boolean;
}

/** By key index: the time of the latest result, negated for a failure, and 0 where there is none. */
export type Results = Float64Array;

const historyLimit = 100;
const noResults = cachedBy(({ keys }: KeySet): Results => new Float64Array(keys.length));

export class CellTable {
  private readonly database: Database;
  private readonly read = new Map<string, WeakMap<KeySet, Results>>();
  private readonly numbers: KeyNumbers;
  private readonly versions = new Map<string, number>();

  constructor(database: Database, numbers: KeyNumbers) {
    this.numbers = numbers;
    this.database = database;
  }

  record(subject: Subject, partitions: string[], origin: Origin, attempt: CellAttempt): void {
    const id = subjectId(subject);
    const { state, step, at } = attempt;
    const row = [
      origin.run,
      step,
      Number(origin.reported),
      origin.backfill,
      state,
      at,
      JSON.stringify(attempt),
    ];
    for (const partition of partitions) {
      const taken = this.database.all(
        `insert into cell_attempts values (?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do update
         set reported = excluded.reported, state = excluded.state, at = excluded.at, json = excluded.json
         where excluded.reported or not reported returning 1`,
        id,
        partition,
        ...row,
      );
      if (taken.length === 0) continue;
      if (state === "failed") this.setResult(id, partition, -at);
      if (state !== "succeeded") continue;
      // One failure stands for all the steps that are mapped from an op.
      const isSpoiled = "op" in subject && this.failedIn(origin.run, id, partition);
      if (!isSpoiled) this.setResult(id, partition, at);
    }
  }

  /** Drops results from before a time, such as the failure of an op that a later run skipped. */
  clear(subject: Subject, partitions: string[], before: number): void {
    const sql = `delete from cells where subject = ? and number = ${numberOf} and abs(result) < ?`;
    for (const partition of partitions)
      this.database.run(sql, subjectId(subject), partition, before);
    this.changed(subjectId(subject));
  }

  /** Covers the asset's checks too. */
  wipe(asset: AssetKey, at: number): void {
    const prefix = subjectId({ asset }).slice(0, -1);
    const ofAsset = "subject between ? and ? || char(127)";
    const sql = `delete from cells where ${ofAsset} and abs(result) <= ? returning subject`;
    for (const { subject } of this.database.all<{ subject: string }>(sql, prefix, prefix, at)) {
      this.changed(subject);
    }
    this.database.run(`delete from cell_attempts where ${ofAsset} and at <= ?`, prefix, prefix, at);
  }

  /** The results stay, whatever their age. */
  forgetBefore(time: number): void {
    this.database.run("delete from cell_attempts where at < ?", time);
  }

  results(subject: Subject, keys: KeySet): Results {
    const id = subjectId(subject);
    const byKeys = this.read.get(id) ?? new WeakMap<KeySet, Results>();
    const results = byKeys.get(keys) ?? this.aligned(keys, "cells where subject = ?", id);
    this.read.set(id, byKeys.set(keys, results));
    return results;
  }

  /** As if there had been no runs but the backfill's. */
  resultsOfBackfill(backfill: string, subject: Subject, keys: KeySet): Results {
    const source = `(
      select number, max(at) * iif(failed, -1, 1) result from (
        select partition, max(at) at, max(state = 'failed') failed
        from cell_attempts indexed by cell_attempts_by_backfill
        where backfill = ? and subject = ? and state in ('succeeded', 'failed')
        group by partition, run)
      join partition_keys using (partition) group by number)`;
    return this.aligned(keys, source, backfill, subjectId(subject));
  }

  /** Grows with each change to the subject's results. */
  version(subject: Subject): number {
    return this.versions.get(subjectId(subject)) ?? 0;
  }

  /** The partitions that a failure upstream held back, and that have had no result since. */
  blocked(subject: Subject): Set<string> {
    const rows = this.database.all<{ partition: string }>(
      `select partition, max(at) from cell_attempts
       where subject = ? and state in ('blocked', 'succeeded', 'failed')
       group by partition having state = 'blocked'`,
      subjectId(subject),
    );
    return new Set(rows.map(({ partition }) => partition));
  }

  /** Newest first. */
  history(subject: Subject, partition: string): CellAttempt[] {
    return this.database.documents<CellAttempt>(
      `select json from cell_attempts where (subject, partition) = (?, ?)
       order by at desc limit ${historyLimit}`,
      subjectId(subject),
      partition,
    );
  }

  private failedIn(run: string, id: string, partition: string): boolean {
    const sql = `select 1 from cell_attempts indexed by failed_cell_attempts
                 where (subject, partition, run) = (?, ?, ?) and state = 'failed'`;
    return this.database.all(sql, id, partition, run).length > 0;
  }

  private setResult(id: string, partition: string, result: number): void {
    this.numbers.add(partition);
    this.database.run(
      `insert into cells values (?, ${numberOf}, ?) on conflict do update set result = excluded.result
       where abs(excluded.result) >= abs(result)`,
      id,
      partition,
      Math.trunc(result),
    );
    this.changed(id);
  }

  private changed(id: string): void {
    this.read.delete(id);
    this.versions.set(id, (this.versions.get(id) ?? 0) + 1);
  }

  /** Two JSON arrays cross from SQLite several times faster than a row for each cell. */
  private aligned(keys: KeySet, source: string, ...values: string[]): Results {
    const sql = `select json_group_array(number) numbers, json_group_array(result) times from ${source}`;
    const [row] = this.database.all<{ numbers: string; times: string }>(sql, ...values);
    const numbers = JSON.parse(row?.numbers ?? "[]") as number[];
    const times = JSON.parse(row?.times ?? "[]") as number[];
    if (numbers.length === 0) return noResults(keys);
    const partitions = this.numbers.all();
    const results = new Float64Array(keys.keys.length);
    numbers.forEach((number, position) => {
      const index = keys.indexOf(partitions[number] ?? "");
      if (index !== undefined) results[index] = times[position] ?? 0;
    });
    return results;
  }
}
