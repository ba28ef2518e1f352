/** The lenses of assets and checks: `Materialize 12-30 | Other day… | Debug | 31/60 | 49 rows`. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { lastAttemptedPartition, type AssetStatus } from "../../../common/model/asset-status.ts";
import { worstOf } from "../../../common/model/check-verdicts.ts";
import { counted } from "../../../common/model/counted.ts";
import { freshnessIcons, freshnessWords } from "../../../common/model/freshness.ts";
import type { Partitioning } from "../../../common/model/graph.ts";
import { countStates } from "../../../common/model/partitions.ts";
import type { RunSpec } from "../../../common/model/run.ts";
import type { CheckSpec } from "../../analysis/dagster/model.ts";
import { describePartitions } from "../../analysis/dagster/partitions.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { given } from "../../analysis/evaluator/read.ts";
import { describeAttempt, describeRows } from "../core/statuses.ts";
import { whyActions } from "./conditions.ts";
import { action, startingLabel, title, type Action, type LensContext } from "./lens.ts";
import { stalenessActions, updateActions } from "./staleness.ts";

const periods: Partial<Record<Partitioning["kind"], string>> = {
  hourly: "hour",
  daily: "day",
  weekly: "week",
  monthly: "month",
};

const icons = { errored: "error", failed: "warning", old: "history", passed: "check" };

export function assetActions(context: LensContext, assets: ResolvedAsset[]): Action[] {
  const { location, statuses } = context;
  const [first] = assets;
  if (!first) return [];
  const keys = [...new Set(assets.map(({ key }) => key))];
  const lineage = action("Lineage", "daglens.showAssetLineage", { location, asset: first.key });
  const { definition, spec } = first;
  if (!definition) return [lineage, ...freshnessActions(context, keys)];
  const why = whyActions(context, keys);
  if (assets.some((asset) => asset.definition !== definition)) {
    const text = title(`Materialize… (${counted(keys.length, "asset")})`, "play");
    return [
      action(text, "daglens.launchSome", { location, assets: keys }),
      lineage,
      ...why,
      ...freshnessActions(context, keys),
    ];
  }

  const run: RunSpec = { location, selection: { kind: "assets", keys } };
  const status = statuses.of(location.root, first.key);
  const partitions = spec.partitions && describePartitions(spec.partitions).kind;
  const partitioned = assets.flatMap(({ key, spec }) =>
    spec.partitions ? (statuses.of(location.root, key) ?? []) : [],
  );
  const partition =
    partitions && (lastAttemptedPartition(partitioned) ?? status?.partitions?.latestKey);
  const words = [
    definition.execution === "observable" ? "Observe" : "Materialize",
    keys.length > 1 && counted(keys.length, "asset"),
    partitions === "daily" ? partition?.replace(/^\d{4}-(?=\d\d-\d\d$)/, "") : partition,
  ];
  const starting = startingLabel(
    context,
    (chosen) => chosen.kind === "assets" && chosen.keys.includes(first.key),
  );
  const isEmpty = partitions === "dynamic" && status?.partitions?.total === 0;
  const isConfigurable =
    definition.fn?.parameters.some(({ name }) => name === "config") ||
    given(definition.call, "config_schema");
  return [
    isEmpty
      ? action(title("Add a partition…", "add"), "daglens.launchPartition", run)
      : action(title(words.filter(Boolean).join(" "), "play"), "daglens.launch", run),
    ...(partitions && !isEmpty
      ? [action(`Other ${periods[partitions] ?? "partition"}…`, "daglens.launchPartition", run)]
      : []),
    ...(isConfigurable ? [action("With config…", "daglens.launchForm", run)] : []),
    action("Debug", "daglens.debug", run),
    lineage,
    ...why,
    ...(partitions && !status?.partitions
      ? [action("Partitions", "daglens.showPartitions", run)]
      : []),
    ...(starting
      ? [starting]
      : keys.length > 1 && spec.integration
        ? summaryActions(context, keys)
        : status
          ? statusActions(run, status)
          : []),
    ...(starting ? [] : [...updateActions(context, keys), ...freshnessActions(context, keys)]),
    // It is long, and must not push the status out of a narrow editor.
    ...(status?.latest && !status.latest.observed
      ? [action("Materialize and compare", "daglens.launchAndCompare", run)]
      : []),
  ];
}

/** Among several assets, those in the most pressing state are counted. */
export function freshnessActions({ location, statuses }: LensContext, keys: AssetKey[]): Action[] {
  const all = keys.flatMap((key) => statuses.of(location.root, key) ?? []);
  for (const state of ["overdue", "due-soon", "fresh"] as const) {
    const found = all.filter(({ freshness }) => freshness?.state === state);
    if (!found[0]) continue;
    const words = [keys.length > 1 && found.length, freshnessWords(found[0].freshness)];
    const text = title(words.filter(Boolean).join(" "), freshnessIcons[state]);
    return [action(text, "daglens.showAsset", { location, asset: found[0].key })];
  }
  return [];
}

/** For assets that are often built one by one, so that no single status stands for all. */
export function summaryActions({ location, statuses }: LensContext, keys: AssetKey[]): Action[] {
  const all = keys.flatMap((key) => statuses.of(location.root, key) ?? []);
  const tally = (chosen: AssetStatus[], words: string, icon: string): Action[] =>
    chosen
      .slice(0, 1)
      .map(({ key: asset }) =>
        action(title(`${chosen.length} ${words}`, icon), "daglens.showAsset", { location, asset }),
      );
  const inState = (state: string): AssetStatus[] =>
    all.filter(({ attempt }) => attempt?.state === state);
  return [
    ...tally(inState("running"), "running", "sync~spin"),
    ...tally(inState("failed"), "failed", "error"),
    ...tally(
      all.filter(({ latest }) => latest),
      `of ${keys.length} materialized`,
      "check",
    ),
  ];
}

function statusActions({ location, selection }: RunSpec, status: AssetStatus): Action[] {
  const { key: asset, attempt, latest, partitions, checks } = status;
  const details = (text: string | undefined, icon?: string): Action[] =>
    text === undefined ? [] : [action(title(text, icon), "daglens.showAsset", { location, asset })];
  const state = attempt && describeAttempt(attempt);
  // A failure that another tool recorded has no run of ours to show.
  const run = attempt?.run && { root: location.root, run: attempt.run };
  const { failed } = countStates(partitions?.stretches ?? []);
  const count = `${partitions?.materialized ?? 0}/${partitions?.total ?? 0}`;
  const filled = failed ? title(`${count}, ${failed} failed`, "error") : count;
  const worst = worstOf(checks);
  const verb = latest?.observed ? "observed" : "materialized";
  return [
    ...(state && run
      ? [action(title(state.words, state.icon), "daglens.showRun", run)]
      : details(state?.words, state?.icon)),
    ...(partitions ? [action(filled, "daglens.showPartitions", { location, selection })] : []),
    ...details(
      !attempt && latest && partitions?.total !== 0 ? verb : undefined,
      latest?.observed ? "eye" : "check",
    ),
    ...details(describeRows(status)),
    ...details(
      worst?.words,
      worst && worst.verdict !== "passed" ? icons[worst.verdict] : undefined,
    ),
    ...stalenessActions(location, status),
  ];
}

export function checkActions({ location, statuses }: LensContext, checks: CheckSpec[]): Action[] {
  const [first] = checks;
  if (!first) return [];
  const run: RunSpec = {
    location,
    selection: {
      kind: "checks",
      checks: checks.map(({ asset, name }) => ({ asset: asset.key, name })),
    },
  };
  const results = checks.flatMap(
    ({ asset, name }) =>
      statuses.of(location.root, asset.key)?.checks.find((result) => result.name === name) ?? [],
  );
  const worst = worstOf(results);
  // The row is about checks already, and one of them needs no count.
  const words = worst?.words.replace(checks.length > 1 ? /checks? / : /^1 check /, "") ?? "";
  return [
    action(
      title(checks.length > 1 ? `Run ${checks.length} checks` : "Run check", "play"),
      "daglens.launch",
      run,
    ),
    action("Debug", "daglens.debug", run),
    ...(worst
      ? [
          action(title(words, icons[worst.verdict]), "daglens.showAsset", {
            location,
            asset: first.asset.key,
          }),
        ]
      : []),
  ];
}
