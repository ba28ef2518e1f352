/** Selections that Dagster cannot make a job of. */
import { assetKey } from "../../../common/model/asset-key.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import type { Key, Query } from "../../analysis/dagster/model.ts";
import { booleanOf, given } from "../../analysis/evaluator/read.ts";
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

export function splitMultiAssets({ repository }: LocationContext): Finding[] {
  // What could not be read may lie between selected assets, and bring the rest in.
  if (repository.gaps.length > 0) return [];
  const indivisible = repository.assetDefinitions.filter(
    ({ call, specs }) =>
      specs.length > 1 &&
      call.name === "dagster.multi_asset" &&
      !call.gap &&
      (!given(call, "can_subset") || booleanOf(given(call, "can_subset")) === false),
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
    : query.is === "keys" || query.is === "all";
}
