/** What runs have said about assets, indexed so that a status needs no replay of events. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type {
  AssetHistory,
  AssetStatus,
  Attempt,
  CheckResult,
  Materialization,
} from "../../common/model/asset-status.ts";
import type { AssetRecord } from "../../common/model/corrections.ts";
import type { Deadlines } from "../../common/model/freshness.ts";
import type { RunId } from "../../common/model/run.ts";
import type { Database } from "./database.ts";

const historyLimit = 500;
const activities: Partial<Record<Attempt["state"], number>> = { running: 2, queued: 1 };

const latestBuilds = `from reports indexed by builds_by_time
  where asset = ? and name = '' and not observed order by at desc, id desc`;
const latestOfCell = `select json from reports where (asset, name, partition) = (?, ?, ?)
  and not observed order by at desc, id desc limit 1`;
const withoutDue = "json_remove(json, '$.due') json";

interface Due {
  recipe?: string;
  deadlines?: Deadlines;
}

export class AssetTable {
  private readonly database: Database;
  /** All are asked for after each step, and few have changed. */
  private readonly statuses = new Map<AssetKey, AssetStatus>();
  private readonly due = new WeakMap<AssetStatus, Due>();

  constructor(database: Database) {
    this.database = database;
  }

  addReport(asset: AssetKey, report: Materialization | CheckResult): void {
    this.statuses.delete(asset);
    this.database.run(
      "insert into reports (asset, name, partition, at, json, observed) values (?, ?, ?, ?, ?, ?)",
      asset,
      "name" in report ? report.name : "",
      report.partition ?? "",
      report.at,
      JSON.stringify(report),
      Number(report.observed ?? false),
    );
  }

  /** Unless the check gave a result in this attempt of its step. */
  addCheckError(asset: AssetKey, result: CheckResult, since: number): void {
    const [last] = this.latestReports<CheckResult>(asset, result.name, 1);
    if (!last || last.at < since || runOf(last) !== runOf(result)) this.addReport(asset, result);
  }

  isBuiltIn(run: RunId, asset: AssetKey, since: number): boolean {
    const sql = `select 1 from reports where asset = ? and name = '' and at >= ? and not observed
       and json ->> 'run' = ? limit 1`;
    return this.database.all(sql, asset, since, run).length > 0;
  }

  setAttempt(asset: AssetKey, attempt: Attempt): void {
    this.statuses.delete(asset);
    this.database.run(
      "replace into attempts values (?, ?, ?, ?, ?)",
      asset,
      attempt.partition ?? "",
      activities[attempt.state] ?? 0,
      attempt.at,
      JSON.stringify(attempt),
    );
  }

  /** Another tool's report may arrive late, or twice. Returns whether it is new. */
  addForeignReport(asset: AssetKey, report: Materialization | CheckResult): boolean {
    const known = this.database.all(
      "delete from reports where (asset, name, partition, at) = (?, ?, ?, ?) returning 1",
      asset,
      "name" in report ? report.name : "",
      report.partition ?? "",
      report.at,
    );
    this.addReport(asset, report);
    return known.length === 0;
  }

  /** Another tool's outcome gives way to whatever is later, or still under way. */
  setForeignAttempt(asset: AssetKey, attempt: Attempt): void {
    const later = this.database.all(
      "select 1 from attempts where (asset, partition) = (?, ?) and (at >= ? or activity)",
      asset,
      attempt.partition ?? "",
      attempt.at,
    );
    if (later.length === 0) this.setAttempt(asset, attempt);
  }

  wipe(asset: AssetKey, at: number): void {
    this.statuses.delete(asset);
    this.database.run("delete from reports where asset = ? and at <= ?", asset, at);
    this.database.run(
      "delete from attempts where asset = ? and at <= ? and not activity",
      asset,
      at,
    );
  }

  /**
   * Freshness deadlines follow from a policy and a materialization, and are stored in its report. A
   * newer materialization or a wipe therefore leaves none that is out of date.
   */
  setDeadlines(asset: AssetKey, builtAt: number, recipe: string, deadlines: Deadlines): void {
    this.statuses.delete(asset);
    this.database.run(
      `update reports set json = json_set(json, '$.due', json(?))
       where asset = ? and at = ? and name = '' and not observed`,
      JSON.stringify({ recipe, deadlines }),
      asset,
      builtAt,
    );
  }

  /** Those of the latest materialization. Undefined until Dagster has given them for this policy. */
  deadlines(asset: AssetKey, recipe: string): Deadlines | undefined {
    const status = this.cachedStatus(asset);
    if (!this.due.has(status)) {
      const sql = `select coalesce(json -> 'due', '{}') json ${latestBuilds} limit 1`;
      this.due.set(status, this.database.documents<Due>(sql, asset)[0] ?? {});
    }
    const due = this.due.get(status);
    return due?.recipe === recipe ? due.deadlines : undefined;
  }

  record(asset: AssetKey): AssetRecord {
    const count = (what: string, rows: string): number =>
      this.database.all<{ count: number }>(`select count(${what}) count from ${rows}`, asset)[0]
        ?.count ?? 0;
    const builds = "reports where asset = ? and name = '' and not observed";
    return {
      asset,
      materializations: count("*", builds),
      partitions: count("distinct nullif(partition, '')", builds),
      observations: count("*", "reports where asset = ? and observed"),
      checkResults: count("*", "reports where asset = ? and name > ''"),
      failures: count("*", "attempts where asset = ? and json ->> 'state' = 'failed'"),
    };
  }

  /** The latest for each partition, in the order in which they stand for the asset. */
  attempts(asset: AssetKey): Attempt[] {
    const sql = "select json from attempts where asset = ? order by activity desc, at desc";
    return this.database.documents<Attempt>(sql, asset);
  }

  keys(): AssetKey[] {
    const keys = new Set<AssetKey>();
    // Hopping through the index costs one step for each asset, however long its history is.
    for (const table of ["reports", "attempts"]) {
      const next = `select min(asset) value from ${table} where asset > ?`;
      for (const key of this.hop<AssetKey>(next)) keys.add(key);
    }
    return [...keys];
  }

  /** Not for use in a transaction, which may yet be undone. */
  cachedStatus(key: AssetKey): AssetStatus {
    const status = this.statuses.get(key) ?? this.status(key);
    this.statuses.set(key, status);
    return status;
  }

  status(key: AssetKey): AssetStatus {
    const [attempt] = this.database.documents<Attempt>(
      "select json from attempts where asset = ? order by activity desc, at desc limit 1",
      key,
    );
    const builds = this.database.documents<Materialization>(
      `select ${withoutDue} ${latestBuilds} limit 2`,
      key,
    );
    const [latest, previous] = builds[0] ? builds : this.latestReports<Materialization>(key, "", 2);
    const names = this.hop("select min(name) value from reports where asset = ? and name > ?", key);
    const checks = names.flatMap((name) => this.latestReports<CheckResult>(key, name, 1));
    for (const check of checks) if (predates(check, builds[0])) check.old = true;
    return { key, attempt, latest, previous, checks };
  }

  latestBuildOf(asset: AssetKey, partition: string): Materialization | undefined {
    return this.database.documents<Materialization>(latestOfCell, asset, "", partition)[0];
  }

  latestResultOf(asset: AssetKey, check: string, partition: string): CheckResult | undefined {
    return this.database.documents<CheckResult>(latestOfCell, asset, check, partition)[0];
  }

  history(asset: AssetKey, partition?: string): AssetHistory {
    const read = <Report>(names: string): Report[] =>
      this.database.documents<Report>(
        `select ${withoutDue} from reports where asset = ? and ${names} and partition = coalesce(?, partition)
         order by at desc, id desc limit ${historyLimit}`,
        asset,
        partition ?? null,
      );
    return { materializations: read("name = ''"), checks: read("name > ''") };
  }

  /** The latest result of each asset, check and partition is kept whatever its age. */
  forgetBefore(time: number): void {
    this.statuses.clear();
    this.database.run(
      `delete from reports where at < ? and exists (
         select 1 from reports newer
         where (newer.asset, newer.name, newer.partition) = (reports.asset, reports.name, reports.partition)
           and newer.observed <= reports.observed and newer.at > reports.at)`,
      time,
    );
  }

  private latestReports<Report>(asset: AssetKey, name: string, count: number): Report[] {
    return this.database.documents<Report>(
      "select json from reports where asset = ? and name = ? order by at desc, id desc limit ?",
      asset,
      name,
      count,
    );
  }

  /** `next` gives the least value above its last argument. */
  private hop<Value extends string>(next: string, ...fixed: string[]): Value[] {
    const values: Value[] = [];
    for (;;) {
      const [row] = this.database.all<{ value: Value | null }>(next, ...fixed, values.at(-1) ?? "");
      if (!row?.value) return values;
      values.push(row.value);
    }
  }
}

/** A step that builds and checks may report the check first. */
function predates(check: CheckResult, build: Materialization | undefined): boolean {
  return (
    build !== undefined && check.at < build.at && (!runOf(build) || runOf(build) !== runOf(check))
  );
}

function runOf({ run, foreignRun }: Materialization): string | undefined {
  return run ?? foreignRun;
}
