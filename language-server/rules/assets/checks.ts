/** Asset checks: their parameters, their names, and the results that bodies give for them. */
import { groupBy, uniqueBy } from "../../../common/collections.ts";
import { assetKey } from "../../../common/model/asset-key.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Assets } from "../../analysis/dagster/model.ts";
import { inputParameters } from "../../analysis/dagster/parameters.ts";
import {
  argumentOf,
  given,
  isWhole,
  itemsOf,
  namedEntries,
} from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { spanOf, textOf } from "../../analysis/syntax/source.ts";
import { plainBody } from "../core/bodies.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, findingsAtEach, type Finding } from "../core/finding.ts";
import { differenceOf } from "../partitions/definitions.ts";

/** A check takes its own asset under any name, and each other one through `additional_ins`. */
export function undeclaredCheckInputs({ call, fn, checks }: Assets): Finding[] {
  if (call.name !== "dagster.asset_check" || call.gap || !fn || fn.obscured) return [];
  const ins = given(call, "additional_ins");
  const entries = namedEntries(ins);
  if (ins && !(ins.kind === "dict" && isWhole(ins) && ins.entries.size === entries.length))
    return [];
  const absent = entries.filter(({ name }) => !fn.parameters.some((each) => each.name === name));
  if (absent.length > 0) {
    return absent.map(({ name, key }) =>
      finding("mismatched-inputs", key.at, `The function has no parameter \`${name}\`.`),
    );
  }
  const undeclared = inputParameters(fn).flatMap(({ parameter, role }) =>
    role === "input" && !entries.some(({ name }) => name === parameter.name) ? parameter : [],
  );
  const own = undeclared.find(({ name }) => name === checks[0]?.asset.parts.at(-1));
  return undeclared
    .filter((parameter) => parameter !== (own ?? undeclared[0]))
    .map(({ name, at }) => {
      const message = `A check takes only the asset that it checks. Declare \`${name}\` in \`additional_ins\`, or annotate it as a resource.`;
      return finding("mismatched-inputs", at, message);
    });
}

export function checksOfOtherAssets({ call, specs, checks, gap }: Assets): Finding[] {
  if (checks.length === 0 || specs.length === 0 || !/^dagster\.(multi_)?asset$/.test(call.name))
    return [];
  if (gap || call.gap || given(call, "allow_arbitrary_check_specs")) return [];
  const own = new Set(specs.map(({ key }) => key.key));
  return checks
    .filter(({ asset }) => !own.has(asset.key))
    .map((check) => {
      const message = `A check in \`check_specs\` has to be of ${listNames([...own], "or")}, and this is of \`${check.asset.key}\`.`;
      return finding("unknown-check", argumentOf(check.call, "asset")?.at ?? check.at, message);
    });
}

export function checksOnThemselves({ checks }: Assets): Finding[] {
  return checks.flatMap(({ call, asset }) => {
    const argument = argumentOf(call, "additional_deps");
    const repeats = itemsOf(argument?.value).some((dep) => keyNamedBy(dep) === asset.key);
    if (!argument || !repeats) return [];
    const message = `A check depends on \`${asset.key}\` already, as the asset that it checks. Leave it out here.`;
    return finding("invalid-argument", argument.at, message);
  });
}

function keyNamedBy(value: Value): string | undefined {
  if (value.kind === "str") return assetKey([value.value]);
  if (value.kind === "assets")
    return value.specs.length === 1 ? value.specs[0]?.key.key : undefined;
  return value.kind === "key" ? value.key : value.kind === "spec" ? value.key.key : undefined;
}

export function checksPartitionedApart({ repository }: LocationContext): Finding[] {
  return repository.checks.flatMap(({ check: { call, asset: key } }) => {
    const argument = /^dagster\.(asset_check|AssetCheckSpec)$/.test(call.name)
      ? argumentOf(call, "partitions_def")
      : undefined;
    const asset = repository.assetsByKey.get(key.key)?.[0];
    if (argument?.value.kind !== "partitions" || !asset?.definition || asset.spec.integration)
      return [];
    const { partitions } = asset.spec;
    const difference = partitions
      ? partitions.kind === "partitions" && differenceOf(argument.value, partitions)
      : "the asset has none";
    if (!difference) return [];
    const message = `A partitioned check needs the partitions of \`${key.key}\`, but ${difference}.`;
    return finding("mixed-partitions", argument.at, message);
  });
}

export function duplicateChecks({ repository }: LocationContext): Finding[] {
  const written = repository.checks
    .map(({ check }) => check)
    .filter(({ call }) => /^dagster\.(asset_check|AssetCheckSpec)$/.test(call.name))
    .filter(({ call }) => !call.conditional);
  return [...groupBy(written, ({ asset, name }) => `${asset.key}:${name}`)].flatMap(
    ([key, all]) => {
      // A loader's copies of one check share its call.
      const places = uniqueBy(all, ({ call }) => call).map(({ at }) => at);
      if (places.length < 2) return [];
      const message = `${places.length} checks have the key \`${key}\`. Give each its own \`name\`.`;
      return findingsAtEach("duplicate-check", places, message, "Has the same key");
    },
  );
}

export function unknownCheckResults({ analysis, repository, sources }: LocationContext): Finding[] {
  return repository.assetDefinitions.flatMap((assets) => {
    const fn = plainBody(assets);
    // The text spares most bodies from being evaluated.
    if (!fn || !knowsAllChecks(assets) || !textOf(fn.node).includes("check_name")) return [];
    const names = assets.checks.map(({ name }) => name);
    const { yields, returns } = analysis.trace(fn);
    const results = [...yields, ...returns].flatMap(({ value }) => checkResultsIn(value));
    return results.flatMap((result) => {
      const written = given(result, "check_name");
      if (written?.kind !== "str" || names.includes(written.value)) return [];
      const { value: name, at } = written;
      const meant = nearest(name, names);
      const declared = names.length > 0 ? ` It declares ${listNames(names, "and")}.` : "";
      const message = `This function declares no check named \`${name}\`.${didYouMean(meant) || declared}`;
      return finding("unknown-check", at, message, sources.rename(spanOf(at), name, meant));
    });
  });
}

export function knowsAllChecks({ call, checks, gap }: Assets): boolean {
  if (call.gap) return false;
  if (/^dagster\.(multi_)?asset_check$/.test(call.name)) return !gap;
  const specs = given(call, "check_specs");
  return (
    /^dagster\.(multi_)?asset$/.test(call.name) &&
    (!specs || (isWhole(specs) && specs.kind !== "dict" && specs.items.length === checks.length))
  );
}

function checkResultsIn(event: Value): Call[] {
  return [event, ...itemsOf(event)].flatMap((each) => {
    if (each.kind !== "call") return [];
    if (each.name === "dagster.AssetCheckResult") return each;
    return each.name === "dagster.MaterializeResult"
      ? itemsOf(given(each, "check_results")).flatMap(checkResultsIn)
      : [];
  });
}
