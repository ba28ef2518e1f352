/** Dependencies whose two ends are partitioned in ways that do not fit. */
import { typeName } from "../../analysis/config/annotations.ts";
import type { Dependency, Partitions } from "../../analysis/dagster/model.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { timeWindowsOf } from "../../analysis/dagster/time-windows.ts";
import { given, itemsOf, namedEntries, positionals } from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { staticKeys } from "./definitions.ts";

interface Edge {
  asset: ResolvedAsset;
  parent: ResolvedAsset;
  dependency: Dependency;
  /** The parent's. */
  partitions: Partitions;
}

export function partitionMappingMistakes(context: LocationContext): Finding[] {
  const findings: Finding[] = [];
  for (const asset of context.repository.assets) {
    for (const { dependency, target: parent } of asset.upstream) {
      const partitions = parent?.spec.partitions;
      if (partitions?.kind !== "partitions" || !isBuilt(asset) || !isBuilt(parent)) continue;
      const edge = { asset, parent, dependency, partitions };
      const mapping = mappingOf(dependency);
      if (mapping?.kind === "call") findings.push(...misfit(edge, mapping));
      else if (isInferred(edge))
        findings.push(...acrossTimeZones(edge), ...manyIntoOne(context, edge));
    }
  }
  return findings;
}

/** Dagster does not check the partitions of external assets. */
function isBuilt(asset: ResolvedAsset | undefined): asset is ResolvedAsset {
  return asset?.definition?.execution === "materializable";
}

function mappingOf({ call }: Dependency): Value | undefined {
  if (!call) return undefined;
  return given(call, "partition_mapping") ?? call.gap ?? positionals(call)[1];
}

/** A multi-asset may give the mapping apart from the spec, and any asset may name a parent twice. */
function isInferred({ asset, parent }: Edge): boolean {
  return (
    asset.definition?.call.name === "dagster.asset" &&
    !asset.spec.depsGap &&
    !asset.upstream.some(({ target, dependency }) => target === parent && mappingOf(dependency))
  );
}

function misfit(edge: Edge, mapping: Call): Finding[] {
  if (mapping.name === "dagster.IdentityPartitionMapping") return unlikeEnds(edge, mapping);
  if (mapping.name === "dagster.MultiToSingleDimensionPartitionMapping")
    return withoutDimensions(edge, mapping);
  const isByTime = mapping.name === "dagster.TimeWindowPartitionMapping";
  if (!isByTime && mapping.name !== "dagster.StaticPartitionMapping") return [];
  const wrong = [edge.parent, edge.asset].find(({ spec: { partitions } }) => {
    if (!partitions) return true;
    if (partitions.kind !== "partitions" || partitions.form === "multi") return false;
    return isByTime ? !timeWindowsOf(partitions.call) : partitions.form !== "static";
  });
  if (!wrong) return isByTime ? acrossTimeZones(edge) : foreignKeys(edge, mapping);
  const message = `This mapping needs ${isByTime ? "time-based" : "static"} partitions at both ends, and \`${wrong.key}\` does not have them.`;
  return [finding("invalid-partition-mapping", calleePlace(mapping), message)];
}

function unlikeEnds({ asset, parent, partitions }: Edge, mapping: Call): Finding[] {
  const own = asset.spec.partitions;
  const kindOf = ({ form, call }: Partitions): string => (timeWindowsOf(call) ? "time" : form);
  if (own && (own.kind !== "partitions" || kindOf(own) === kindOf(partitions))) return [];
  const message = `This mapping needs the same kind of partitions at both ends, and \`${parent.key}\` and \`${asset.key}\` differ.`;
  const found = finding("invalid-partition-mapping", calleePlace(mapping), message);
  return [own ? { ...found, acceptedUpTo: [1, 9] } : found];
}

function withoutDimensions({ asset, partitions }: Edge, mapping: Call): Finding[] {
  const own = asset.spec.partitions;
  if (own?.kind !== "partitions" || (own.form === "multi") !== (partitions.form === "multi"))
    return [];
  const message = "This mapping needs two dimensions at one end, and one at the other.";
  return [finding("invalid-partition-mapping", calleePlace(mapping), message)];
}

/** The keys of a static mapping are the parent's partitions, and its values the asset's. */
function foreignKeys({ asset, parent }: Edge, mapping: Call): Finding[] {
  const entries = namedEntries(
    given(mapping, "downstream_partition_keys_by_upstream_partition_key", 0),
  );
  const absentFrom = (
    { key: owner, spec: { partitions } }: ResolvedAsset,
    keys: Value[],
  ): Finding[] => {
    const listed = partitions?.kind === "partitions" ? staticKeys(partitions.call) : undefined;
    const known = listed && new Set(listed);
    return keys.flatMap((key) =>
      known && key.kind === "str" && !known.has(key.value)
        ? finding(
            "invalid-partition-mapping",
            key.at,
            `\`${owner}\` has no partition \`${key.value}\`.`,
          )
        : [],
    );
  };
  return [
    ...absentFrom(
      parent,
      entries.map(({ key }) => key),
    ),
    ...absentFrom(
      asset,
      entries.flatMap(({ value }) => [value, ...itemsOf(value)]),
    ),
  ];
}

function acrossTimeZones({ asset, parent, dependency }: Edge): Finding[] {
  const [own, theirs] = [asset, parent].map(({ spec: { partitions } }) =>
    partitions?.kind === "partitions" ? timeWindowsOf(partitions.call)?.timezone : undefined,
  );
  if (!own || !theirs || own === theirs) return [];
  const message = `\`${parent.key}\` is partitioned in ${theirs} and \`${asset.key}\` in ${own}. Dagster maps time windows only within one time zone.`;
  return [finding("invalid-partition-mapping", dependency.at, message)];
}

const neverDict = /^(builtins\.(int|float|str|bool|list)|typing\.List|(pandas|polars)\.DataFrame)$/;

function manyIntoOne(context: LocationContext, edge: Edge): Finding[] {
  const { asset, parent, dependency, partitions } = edge;
  const { parameter, call } = dependency;
  if (asset.spec.partitions || !parameter || !neverDict.test(typeName(parameter.annotation) ?? ""))
    return [];
  const isLoadedPlainly =
    !call || !["input_manager_key", "dagster_type"].some((name) => given(call, name));
  if (!isLoadedPlainly || !hasMany(partitions) || !usesDefaultManager(context, edge)) return [];
  const message = `This asset has no partitions, so it gets all of \`${parent.key}\`'s, as a dict by partition key. Annotate it as a \`dict\`, or give the input a \`partition_mapping\`.`;
  return [
    finding("partitions-into-plain-type", parameter.node.annotation ?? parameter.at, message),
  ];
}

function hasMany({ form, call }: Partitions): boolean {
  if (form === "static") return itemsOf(given(call, "partition_keys", 0)).length > 1;
  const windows = timeWindowsOf(call);
  return windows !== undefined && !windows.end && !call.gap;
}

/** Another IO manager may join the partitions into one value. */
function usesDefaultManager(context: LocationContext, { asset, parent }: Edge): boolean {
  const bringsOwn = ({ spec, definition }: ResolvedAsset): boolean =>
    !!spec.ioManagerKey ||
    !definition ||
    !!definition.boundResources ||
    !!definition.call.gap ||
    ["io_manager_def", "resource_defs"].some((name) => given(definition.call, name));
  return (
    context.knowsAllResources &&
    !context.repository.resources.has("io_manager") &&
    parent.definition?.call.name === "dagster.asset" &&
    ![asset, parent].some(bringsOwn)
  );
}
