/** Brings what other tools recorded in the Dagster instance into our store. Reading twice is harmless. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { orUnpartitioned } from "../../common/model/partitions.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { opName } from "../../common/model/step.ts";
import type { EndedRun, Report } from "../python/contract/partitions.ts";
import type { Clerk } from "../python/roles.ts";
import type { History } from "../store/history.ts";
import { trackOf } from "../store/partitions/subjects.ts";
import { erroredResult } from "../store/step-failure.ts";

export async function readOtherTools(
  clerk: Clerk,
  history: History,
  announce: () => void,
): Promise<void> {
  const { database, runs } = history;
  for (let more = true; more;) {
    const cursor = database.all<{ cursor: string }>("select cursor from instance_cursor")[0]
      ?.cursor;
    const news = await clerk.call("instanceNews", { cursor });
    const reports = news.reports.filter(({ run }) => !runs.has(run));
    const ended = new Map<RunId, EndedRun>();
    for (const run of news.endedRuns.filter((run) => !runs.has(run))) {
      const found = await clerk.call("endedRun", { run });
      if (found) ended.set(run, found);
    }

    const importer = new Importer(history);
    const wipes = news.wipes.filter(({ asset, at }) => at > history.wipedAt(asset));
    history.transaction(() => {
      for (const { asset, at } of wipes) history.wipe(asset, at);
      for (const report of reports) importer.report(report);
      for (const [id, run] of ended) importer.run(id, run);
      if (news.cursor !== cursor)
        database.run("replace into instance_cursor values (1, ?)", news.cursor);
    });
    if (wipes.length + reports.length + ended.size > 0) announce();
    for (const id of news.unreadable ?? [])
      console.error(`The instance's event ${id} is unreadable.`);
    more = news.more;
  }
}

class Importer {
  private readonly history: History;

  constructor(history: History) {
    this.history = history;
  }

  /** `partitions` are those of the run, for a check that does not name its own. */
  report(report: Report, partitions: string[] = []): void {
    const { assets, builds, cells } = this.history;
    const { type, asset, run, step, at, partition, metadata, check } = report;
    if (this.isWiped(asset, at)) return;
    const observed = type === "observed" || undefined;
    const stored = { at, foreignRun: run, partition, metadata, observed, ...check };
    const isNew = assets.addForeignReport(asset, stored);
    if (observed) return;

    const state = check?.passed === false ? "failed" : "succeeded";
    // Reports made outside any run would otherwise count as one attempt.
    const origin = { run: run || String(at), reported: true };
    const keys = partition === undefined ? partitions : [partition];
    cells.record({ asset, check: check?.name }, orUnpartitioned(keys), origin, { state, at, step });
    if (check || !isNew) return;
    assets.setForeignAttempt(asset, { state: "succeeded", step, at, partition });
    for (const key of orUnpartitioned(keys)) builds.record(asset, key, { at });
  }

  run(id: RunId, run: EndedRun): void {
    const { assets, catalogue, cells } = this.history;
    const origin = { run: id, reported: false };
    const job = trackOf(run.job, run.partitionSet);
    const partitionsOf = (asset: AssetKey): string[] =>
      run.partitionedAssets.includes(asset) || catalogue.asset(asset) ? run.partitions : [];

    for (const check of run.checks) this.report(check, partitionsOf(check.asset));
    for (const { key: step, at, unbuilt, unchecked, error } of run.steps) {
      const cause = error && errorHeadline(error);
      const attempt = { state: error ? "failed" : "succeeded", at, step, cause } as const;
      cells.record({ job, op: opName(step) }, run.partitions, origin, attempt);
      if (!error) continue;
      for (const { asset, name } of unchecked.filter(({ asset }) => !this.isWiped(asset, at))) {
        const result = erroredResult({ name, at, foreignRun: id }, error);
        if (!result) continue;
        assets.addForeignReport(asset, result);
        cells.record({ asset, check: name }, orUnpartitioned(partitionsOf(asset)), origin, attempt);
      }
      for (const asset of unbuilt.filter((asset) => !this.isWiped(asset, at))) {
        const partitions = partitionsOf(asset);
        cells.record({ asset }, orUnpartitioned(partitions), origin, attempt);
        assets.setForeignAttempt(asset, {
          state: "failed",
          step,
          at,
          error,
          partition: partitions[0],
        });
      }
    }
    if (run.whole)
      cells.record({ job }, run.partitions, origin, { state: run.state, at: run.at, step: "" });
  }

  private isWiped(asset: AssetKey, at: number): boolean {
    return at <= this.history.wipedAt(asset);
  }
}
