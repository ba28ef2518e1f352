/** Tells what must run whatever happens upstream: what is outdated, and what has no sound data. */
import { existsSync } from "node:fs";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { codeKeyOfSubject, type CodeKeys } from "../../common/model/code-key.ts";
import type { Check } from "../../common/model/graph.ts";
import type { Cause } from "../../common/model/outdated.ts";
import { unpartitioned } from "../../common/model/partitions.ts";
import type { Why } from "../../common/model/rerun.ts";
import type { BuiltTable, StepKey } from "../../common/model/run-event.ts";
import type { RunId } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import { codeDrift } from "../provenance/drift.ts";
import type { Judge } from "../status/judge.ts";
import { subjectOfCheck } from "../store/build-table.ts";
import type { History } from "../store/history.ts";

/** What this launch's config says of one asset. */
export interface LaunchConfig {
  hash?: string;
  namesVariable: boolean;
}

/** The code as it is now. It has no keys if the analyser failed. */
interface Code {
  root: string;
  codeKeys: CodeKeys | undefined;
}

export class Due {
  private readonly history: History;
  private readonly judge: Judge;
  private readonly configs: ReadonlyMap<AssetKey, LaunchConfig>;
  private readonly code: Code;
  private readonly isDropped: (table: BuiltTable) => boolean;
  private readonly canceledRuns = new Map<string, Map<StepKey, Step>>();

  constructor(
    history: History,
    judge: Judge,
    configs: ReadonlyMap<AssetKey, LaunchConfig>,
    code: Code,
    isDropped: (table: BuiltTable) => boolean,
  ) {
    this.isDropped = isDropped;
    this.history = history;
    this.judge = judge;
    this.code = code;
    this.configs = configs;
  }

  ofAsset(asset: AssetKey, partition: string | undefined): Why | undefined {
    const { assets, bases, builds } = this.history;
    const build = builds.find(asset, partition);
    const trouble = this.troubleOf(asset, partition);
    if (!build) return trouble ?? { reason: "missing" };
    const cause = this.judge.outdated(asset, partition);
    if (cause && cause.reason !== "ancestor") return { reason: "outdated", cause };
    if (trouble) return trouble;
    if (bases.find(build.basis)?.config?.hash !== this.configs.get(asset)?.hash) {
      return { reason: "launch-config" };
    }
    const latest =
      partition === undefined
        ? assets.cachedStatus(asset).latest
        : assets.latestBuildOf(asset, partition);
    const file = latest?.files?.find((path) => !existsSync(path));
    if (file !== undefined) return { reason: "gone", file };
    const table = latest?.table;
    return table && this.isDropped(table)
      ? { reason: "gone", file: table.database, table: table.name }
      : undefined;
  }

  /** A result that only warns stands. One that blocks must be had again, or its children would pass. */
  ofCheck(
    { asset, name, blocking }: Check,
    others: AssetKey[],
    partition: string | undefined,
  ): Why | undefined {
    const { assets, builds } = this.history;
    const { checks, latest } = assets.cachedStatus(asset);
    const own = partition && assets.latestResultOf(asset, name, partition);
    const result = own || checks.find((each) => each.name === name);
    const build = own ? assets.latestBuildOf(asset, partition) : latest;
    // A step that builds and checks may report the check first.
    const isOld =
      result?.run !== build?.run && (result?.at ?? 0) < (builds.find(asset, partition)?.at ?? 0);
    const builtAt = (input: AssetKey): number =>
      builds.find(input, partition)?.at ?? assets.cachedStatus(input).latest?.at ?? 0;
    if (!result || isOld || others.some((input) => builtAt(input) > result.at))
      return { reason: "unchecked" };
    const cause = this.editOf(subjectOfCheck(asset, name), partition);
    if (cause) return { reason: "outdated", cause };
    const blocks = blocking && !result.passed && result.severity === "error";
    return blocks || result.error !== undefined ? { reason: "check-failed" } : undefined;
  }

  /** A result from another tool, or from before code keys, has none to compare. */
  private editOf(check: AssetKey, partition: string | undefined): Cause | undefined {
    const { bases, builds } = this.history;
    const { root, codeKeys } = this.code;
    const result = builds.find(check, partition) ?? builds.find(check);
    const built = result && bases.find(result.basis)?.code;
    if (built?.state === "awaited") return { reason: "code", root, changes: [] };
    return (
      built && codeDrift(this.history, root, built, codeKeys && codeKeyOfSubject(codeKeys, check))
    );
  }

  /** An attempt that began and did not end well may have left half of its data. */
  private troubleOf(asset: AssetKey, partition: string | undefined): Why | undefined {
    const { assets, cells } = this.history;
    if (partition === undefined) {
      const state = assets.cachedStatus(asset).attempt?.state;
      if (state === undefined || state === "succeeded") return undefined;
      if (state === "failed") return { reason: "failed" };
    }
    for (const { state, run, step } of cells.history({ asset }, partition ?? unpartitioned)) {
      if (state === "succeeded") return undefined;
      if (state === "failed") return { reason: "failed" };
      if (state === "canceled" && this.hadStarted(run, step)) return { reason: "interrupted" };
    }
    return undefined;
  }

  private hadStarted(run: RunId | undefined, step: string): boolean {
    if (!run) return true;
    const steps = this.canceledRuns.get(run) ?? this.history.runs.steps(run);
    this.canceledRuns.set(run, steps);
    return steps.get(step as StepKey)?.startedAt !== undefined;
  }
}
