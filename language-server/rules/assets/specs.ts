/** What a multi-asset or a loader says, against what its single assets say of themselves. */
import { nearest } from "../../../common/model/nearest.ts";
import type { Assets, Spec } from "../../analysis/dagster/model.ts";
import { inputParameters } from "../../analysis/dagster/parameters.ts";
import {
  argumentOf,
  given,
  isWhole,
  itemsOf,
  namedEntries,
  stringOf,
} from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { isNonEmpty } from "../arguments/classes.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { differenceOf } from "../partitions/definitions.ts";
import { runsWhole } from "./selections.ts";

export function multiAssetMistakes(assets: Assets): Finding[] {
  if (assets.call.name !== "dagster.multi_asset" || assets.call.gap) return [];
  return [
    ...otherGroup(assets),
    ...twoKinds(assets),
    ...otherPartitions(assets),
    ...unknownOutputs(assets),
    ...inputsOfNoAsset(assets),
  ];
}

function conflict(call: Call, keyword: string, message: string): Finding[] {
  const argument = argumentOf(call, keyword);
  const at = argument?.nameAt ?? argument?.at ?? calleePlace(call);
  return [finding("conflicting-specs", at, message)];
}

function otherGroup({ call, specs }: Assets): Finding[] {
  const group = stringOf(given(call, "group_name"));
  const other = group && specs.find((spec) => (stringOf(spec.group) ?? group) !== group);
  if (!other) return [];
  const message = `\`${other.key.key}\` has a group of its own. Set the group either here or on each asset.`;
  return conflict(call, "group_name", message);
}

/** Unlike `specs`, these have taken nothing over from the multi-asset. */
function writtenSpecs(call: Call): Spec[] {
  return itemsOf(given(call, "specs")).filter((spec) => spec.kind === "spec");
}

function twoKinds({ call }: Assets): Finding[] {
  const other = writtenSpecs(call).find(({ kinds }) => kinds.length > 0);
  if (!other || !isNonEmpty(given(call, "compute_kind"))) return [];
  const message = `\`${other.key.key}\` has \`kinds\`, which replace \`compute_kind\`. Keep one of the two.`;
  return conflict(call, "compute_kind", message);
}

function otherPartitions(assets: Assets): Finding[] {
  const { call } = assets;
  const shared = given(call, "partitions_def");
  if (!shared && !runsWhole(assets)) return [];
  const specs = writtenSpecs(call);
  const first = shared ?? specs.find(({ partitions }) => partitions)?.partitions;
  if (first?.kind !== "partitions") return [];
  for (const { key, partitions } of specs) {
    const difference = partitions?.kind === "partitions" && differenceOf(first, partitions);
    if (!difference) continue;
    const message = `\`${key.key}\` is partitioned differently from ${shared ? "its multi-asset" : "the others"}: ${difference}. To mix partitions, set them only on the specs, and give \`can_subset=True\`.`;
    return conflict(call, shared ? "partitions_def" : "specs", message);
  }
  const bare = specs.find(({ partitions }) => !partitions);
  if (!shared || !bare || !specs.some(({ partitions }) => partitions?.kind === "partitions"))
    return [];
  const message = `With \`partitions_def\` here, either every spec repeats it or none does, and \`${bare.key.key}\` does not.`;
  return conflict(call, "partitions_def", message);
}

function unknownOutputs({ call }: Assets): Finding[] {
  const outs = given(call, "outs");
  const names = namedEntries(outs).map(({ name }) => name);
  if (outs?.kind !== "dict" || outs.gap || names.length !== outs.entries.size) return [];
  return namedEntries(given(call, "internal_asset_deps")).flatMap(({ name, key }) => {
    if (names.length === 0 || names.includes(name)) return [];
    const message = `\`${name}\` is not one of the \`outs\`.${didYouMean(nearest(name, names))}`;
    return finding("conflicting-specs", key.at, message);
  });
}

/** Where dependencies are given asset by asset, each input has to be one of them. */
function inputsOfNoAsset({ call, fn, specs, gap }: Assets): Finding[] {
  const ins = given(call, "ins");
  const place = given(call, "specs") ? "the `deps` of a spec" : "`internal_asset_deps`";
  if (!isNonEmpty(given(call, "specs")) && !isNonEmpty(given(call, "internal_asset_deps")))
    return [];
  if (gap || fn?.obscured || (ins && !isWhole(ins)) || specs.some(({ depsGap }) => depsGap))
    return [];
  const fed = new Set<string>([
    ...namedEntries(ins).map(({ name }) => name),
    ...specs.flatMap(({ deps }) => deps.map(({ key }) => key.key)),
  ]);
  return inputParameters(fn).flatMap(({ parameter: { name, at }, role }) => {
    if (role !== "input" || fed.has(name)) return [];
    const message = `\`${name}\` is an input, and none of these assets depends on it. Add it to ${place}, or annotate it as a resource.`;
    return finding("mismatched-inputs", at, message);
  });
}

/** A loader gives its group only to assets that have none, and refuses the others. */
export function regroupedAssets(call: Call): Finding[] {
  if (!call.name.startsWith("dagster.load_assets_from_")) return [];
  const specs = itemsOf(call.result).flatMap((each) => (each.kind === "assets" ? each.specs : []));
  for (const { key, group, regrouped } of specs) {
    const [own, loaded] = [stringOf(regrouped?.from), stringOf(group)];
    if (regrouped?.by !== call || !own || !loaded || own === loaded || own === "default") continue;
    const message = `\`${key.key}\` is already in the group \`${own}\`, and a loader cannot move it. Drop one of the two groups.`;
    return conflict(call, "group_name", message);
  }
  return [];
}
