/** Works out whose automation conditions each sensor evaluates, as Dagster does when it loads. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Covered } from "../../../common/model/graph.ts";
import { given } from "../evaluator/read.ts";
import type { Call } from "../evaluator/values.ts";
import type { CheckSpec, Instigator, Query } from "./model.ts";
import type { Repository, ResolvedAsset } from "./repository.ts";
import { selector } from "./select.ts";

export function isForConditions({ call }: Instigator): boolean {
  return call.name === "dagster.AutomationConditionSensorDefinition";
}

/** The assets and checks that have a condition of their own. */
export function conditioned({ assets, checks }: Repository): Covered[] {
  return coveredOf(
    assets.filter(isAutomated),
    checks.map(({ check }) => check).filter(({ call }) => givesCondition(call)),
  );
}

export function conditionedJobs({ jobs }: Repository): string[] {
  return jobs.flatMap(({ definition: { call, name } }) =>
    givesCondition(call) ? (name ?? []) : [],
  );
}

/** Undefined if the sensor's target cannot be read. */
export function coveredBy(repository: Repository, sensor: Instigator): Covered[] | undefined {
  const [target] = sensor.targets;
  if (target?.kind !== "asset-job") return undefined;
  const { query } = target.selection;
  const takesAll = given(sensor.call, "default_condition") !== undefined;
  const select = selectorWithoutSources(repository);
  const candidates = repository.checks
    .map(({ check }) => check)
    .filter(({ call }) => takesAll || givesCondition(call));
  const keys = select(query);
  const checks = candidates.length > 0 ? selectChecks(select, candidates, query) : [];
  if (!keys || !checks) return undefined;
  const assets = repository.assets.filter(
    (asset) => keys.has(asset.key) && asset.definition && (takesAll || isAutomated(asset)),
  );
  return coveredOf(assets, checks);
}

function coveredOf(assets: ResolvedAsset[], checks: CheckSpec[]): Covered[] {
  return [
    ...assets.map(({ key }) => ({ asset: key })),
    ...checks.map(({ asset, name }) => ({ asset: asset.key, check: name })),
  ];
}

function givesCondition(call: Call): boolean {
  return given(call, "automation_condition") !== undefined;
}

function isAutomated({ definition, spec }: ResolvedAsset): boolean {
  return !!definition && !!(spec.automation ?? given(spec.call, "auto_observe_interval_minutes"));
}

type Select = (query: Query) => Set<AssetKey> | undefined;

/** Most selections leave out an observable asset, unless they are given `include_sources`. */
function selectorWithoutSources(repository: Repository): Select {
  const select = selector(repository);
  const keys = repository.assets.flatMap(({ definition, spec }) =>
    definition?.execution === "materializable" ? [] : spec.key,
  );
  const narrowed = (query: Query): Query => {
    if (query.withSources) return query;
    if ("left" in query)
      return { ...query, left: narrowed(query.left), right: narrowed(query.right) };
    const inner = "of" in query ? { ...query, of: narrowed(query.of) } : query;
    const drops =
      query.is === "attribute" ? query.name !== "owner" : ["all", "upstream"].includes(query.is);
    return drops ? { is: "minus", left: inner, right: { is: "keys", keys } } : inner;
  };
  return (query) => select(narrowed(query));
}

function selectChecks(select: Select, among: CheckSpec[], query: Query): CheckSpec[] | undefined {
  if ("left" in query) {
    const [left, right] = [query.left, query.right].map((side) => {
      const checks = selectChecks(select, among, side);
      return checks && new Set(checks);
    });
    if (!left || !right) return undefined;
    return among.filter((check) =>
      query.is === "or"
        ? left.has(check) || right.has(check)
        : left.has(check) && right.has(check) === (query.is === "and"),
    );
  }
  if (query.is === "checks" && query.of.is === "all") return among;
  // The arguments of `AssetSelection.checks` are not read.
  if (query.is === "checks" && query.of.is === "nothing") return undefined;
  const keys = select(query.is === "checks" ? query.of : query);
  return keys && among.filter(({ asset }) => keys.has(asset.key));
}
