/** Selections that Dagster cannot make a job of. */
import { assetKey } from "../../../common/model/asset-key.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { groupOf } from "../../analysis/dagster/assets.ts";
import type { Assets, Key, Query } from "../../analysis/dagster/model.ts";
import { allKnown, argumentOf, booleanOf, given } from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { respell } from "./inputs.ts";
import { KeyIndex } from "./key-index.ts";
import { mayComeFromLibrary } from "./unread.ts";

export function unknownSelectedAssets(context: LocationContext): Finding[] {
  const { jobs, assetsByKey } = context.repository;
  if (!context.knowsAllAssets) return [];
  const index = new KeyIndex(assetsByKey);
  // A plain sensor's `asset_selection` is not resolved at load, and may name another location's.
  const resolved = jobs.filter(
    ({ definition: { call } }) =>
      call.name.includes("Automation") || !given(call, "asset_selection"),
  );
  const unknown = resolved.flatMap(({ named }) => named.filter(({ key }) => !assetsByKey.has(key)));
  return unknown
    .filter((key) => !mayComeFromLibrary(context, key))
    .map((key) => unknownAsset(context, index, key));
}

function unknownAsset(context: LocationContext, index: KeyIndex, key: Key): Finding {
  const fault = `The job selects \`${key.parts.join("/")}\`, and no asset in these definitions has that key.`;
  if (key.parts.every((part) => context.repository.assetsByKey.has(assetKey([part])))) {
    const advice = `A list here is the parts of one key, so give ${listNames(key.parts, "and")} as separate arguments.`;
    return finding("unknown-selected-asset", key.at, `${fault} ${advice}`);
  }
  const meant = index.namesakes(key)[0] ?? index.nearest(key);
  return finding(
    "unknown-selected-asset",
    key.at,
    fault + didYouMean(meant),
    respell(context, key, meant),
  );
}

/** A selection that reaches out from an external asset leaves it behind, so only bare keys count. */
export function selectedExternalAssets({ repository }: LocationContext): Finding[] {
  const keysIn = (query: Query): Key[] =>
    query.is === "keys"
      ? query.keys
      : query.is === "or"
        ? [query.left, query.right].flatMap(keysIn)
        : [];
  const isExternal = ({ key }: Key): boolean =>
    !!repository.assetsByKey
      .get(key)
      ?.every(({ definition, spec }) => !definition && spec.call.name === "dagster.AssetSpec");
  if (repository.gaps.length > 0) return [];
  return repository.jobs.flatMap(({ definition }) => {
    if (definition.kind !== "asset-job" || definition.call.name !== "dagster.define_asset_job")
      return [];
    const external = keysIn(definition.selection.query).find(isExternal);
    if (!external) return [];
    const message = `The job selects \`${external.key}\`, which is external: it has a spec, and no function to run.`;
    const at = argumentOf(definition.call, "selection")?.at ?? definition.at;
    return finding("unknown-selected-asset", at, message);
  });
}

export function overlappingAutomation({ repository }: LocationContext): Finding[] {
  const owners = new Map<string, Call>();
  return repository.jobs.flatMap(({ definition: { call }, assets, isUnsure }) => {
    if (call.name !== "dagster.AutomationConditionSensorDefinition" || call.conditional || isUnsure)
      return [];
    const built = (assets ?? []).filter(
      (key) => repository.assetsByKey.get(key)?.[0]?.definition?.execution === "materializable",
    );
    const shared = built.find((key) => (owners.get(key) ?? call) !== call);
    for (const key of built) owners.set(key, call);
    if (shared === undefined) return [];
    const message = `Another automation sensor targets \`${shared}\` too, and an asset can have only one. Subtract its selection from this one.`;
    return finding("overlapping-sensors", calleePlace(call), message);
  });
}

export function unknownSelectedGroups({
  repository,
  knowsAllAssets,
  sources,
}: LocationContext): Finding[] {
  const selected = repository.jobs.flatMap(({ definition, assets }) =>
    definition.kind === "asset-job"
      ? groupsIn(definition.selection.query).map((group) => ({ ...group, assets }))
      : [],
  );
  if (!knowsAllAssets || selected.length === 0) return [];
  const groups = [...new Set(repository.assets.map(({ spec }) => groupOf(spec)))];
  if (!allKnown(groups)) return [];
  return selected.flatMap(({ value, at, assets }) => {
    if (value.includes("*") || groups.some((group) => `${group}/`.startsWith(`${value}/`)))
      return [];
    const meant = nearest(value, groups);
    // One selection may serve several deployments, and name a group that only another has.
    if (meant === undefined && assets?.length !== 0) return [];
    const message = `No asset is in the group \`${value}\`, so this selects nothing.${didYouMean(meant)}`;
    return finding("unknown-selected-group", at, message, sources.rename(spanOf(at), value, meant));
  });
}

function groupsIn(query: Query): (Query & { is: "attribute" })[] {
  if (query.is === "attribute") return query.name === "group" ? [query] : [];
  if ("left" in query) return [...groupsIn(query.left), ...groupsIn(query.right)];
  return "of" in query ? groupsIn(query.of) : [];
}

export function runsWhole({ call }: Assets): boolean {
  const canSubset = given(call, "can_subset");
  return (
    /^dagster\.(multi_)?asset$/.test(call.name) &&
    !call.gap &&
    (!canSubset || booleanOf(canSubset) === false)
  );
}

/** A check in `check_specs` is an output of its asset's function, and cannot be left out alone. */
export function droppedChecks({ repository }: LocationContext): Finding[] {
  return repository.jobs.flatMap(({ definition, assets, isUnsure }) => {
    if (definition.kind !== "asset-job" || definition.call.name !== "dagster.define_asset_job")
      return [];
    const { query } = definition.selection;
    const dropsAll =
      query.is === "minus" && query.right.is === "checks" && query.right.of.is === "all";
    if (!dropsAll || isUnsure) return [];
    const selected = new Set(assets);
    const inline = repository.checks.find(
      ({ definition: owner }) =>
        runsWhole(owner) && owner.specs.some(({ key }) => selected.has(key.key)),
    );
    if (!inline) return [];
    const message = `The job leaves out the check \`${inline.check.name}\`, which runs inside \`${inline.check.asset.key}\`. Keep it, or move it to an \`@asset_check\`.`;
    return finding("split-multi-asset", calleePlace(definition.call), message);
  });
}

export function splitMultiAssets({ repository }: LocationContext): Finding[] {
  // What could not be read may lie between selected assets, and bring the rest in.
  if (repository.gaps.length > 0) return [];
  const indivisible = repository.assetDefinitions.filter(
    (assets) => assets.specs.length > 1 && runsWhole(assets),
  );
  return repository.jobs.flatMap(({ definition, assets }) => {
    const { call } = definition;
    if (
      indivisible.length === 0 ||
      definition.kind !== "asset-job" ||
      call.name !== "dagster.define_asset_job" ||
      !isByKeys(definition.selection.query)
    )
      return [];
    const selected = new Set(assets);
    return indivisible.flatMap(({ specs }) => {
      const keys = specs.map(({ key }) => key.key);
      const left = keys.filter((key) => !selected.has(key));
      if (left.length === 0 || left.length === keys.length) return [];
      const message = `The job leaves out ${listNames(left, "and")}, which one function makes together with what it selects. Select them all, or set \`can_subset=True\`.`;
      return finding("split-multi-asset", calleePlace(call), message);
    });
  });
}

/** A selection by group, tag or lineage is only as sure as all that is known of every spec. */
function isByKeys(query: Query): boolean {
  return "left" in query
    ? isByKeys(query.left) && isByKeys(query.right)
    : query.is === "keys" || query.is === "all" || query.is === "checks";
}
