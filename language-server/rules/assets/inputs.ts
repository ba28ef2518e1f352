/** Inputs and `deps` that name no asset. */
import { uniqueBy } from "../../../common/collections.ts";
import { keyParts, type AssetKey } from "../../../common/model/asset-key.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import { typeName } from "../../analysis/config/annotations.ts";
import type { Dependency, Key } from "../../analysis/dagster/model.ts";
import { inputParameters } from "../../analysis/dagster/parameters.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { given } from "../../analysis/evaluator/read.ts";
import { encloses, spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding, type Fix } from "../core/finding.ts";
import { renameParameter } from "../core/variables.ts";
import { configTakenForInput } from "../ops/signatures.ts";
import { KeyIndex } from "./key-index.ts";
import { mayComeFromLibrary } from "./unread.ts";

interface Unresolved {
  asset: ResolvedAsset;
  dependency: Dependency;
}

export function unresolvedDependencies(context: LocationContext): Finding[] {
  if (!context.knowsAllAssets) return [];
  const unresolved: Unresolved[] = [];
  for (const asset of context.repository.assets) {
    for (const { dependency, target } of asset.upstream)
      if (!target) unresolved.push({ asset, dependency: withParameter(asset, dependency) });
  }
  if (unresolved.length === 0) return [];
  const isAbsent = ({ dependency: { key } }: Unresolved): boolean =>
    context.repository.resources.has(key.key) || !mayComeFromLibrary(context, key);

  const index = new KeyIndex(context.repository.assetsByKey);
  // The specs of a multi-asset share its inputs.
  const inputs = uniqueBy(unresolved.filter(loadsValue), ({ dependency }) => dependency.at);
  return [
    ...inputs.filter(isAbsent).map((input) => unresolvedInput(context, index, input)),
    ...unresolved.flatMap((each) =>
      // An integration makes up keys for what its assets read.
      each.dependency.via === "deps" && !each.asset.spec.integration
        ? nearMiss(context, index, each)
        : [],
    ),
  ];
}

/** A multi-asset's parameter loads the dependency of its specs that has its name. */
function withParameter({ definition }: ResolvedAsset, dependency: Dependency): Dependency {
  if (dependency.via !== "deps" || definition?.call.name !== "dagster.multi_asset")
    return dependency;
  const input = inputParameters(definition.fn).find(
    ({ parameter, role }) => role === "input" && parameter.name === dependency.key.key,
  );
  return input && !given(definition.call, "ins")
    ? { ...dependency, via: "parameter", parameter: input.parameter, at: input.parameter.at }
    : dependency;
}

/** Only a dependency whose value has to be loaded must exist. */
function loadsValue({ asset: { definition }, dependency }: Unresolved): boolean {
  const { via, maybeResource, call } = dependency;
  if (via === "deps" || maybeResource || !definition || definition.fn?.obscured) return false;
  // A class whose decorators could not be read may be a resource.
  if (dependency.parameter?.annotation?.kind === "call") return false;
  if (
    call &&
    (call.gap ||
      given(call, "metadata") ||
      typeName(given(call, "dagster_type")) === "dagster.Nothing")
  ) {
    return false;
  }
  // A graph's input takes its type from the op behind it, which may be `Nothing`.
  const inner = definition.graph?.nodes.flatMap((node) =>
    node.definition.kind === "assets" ? [] : node.definition.inputs,
  );
  return !definition.graph?.gap && (inner ?? []).every((port) => port.parameter);
}

function unresolvedInput(context: LocationContext, index: KeyIndex, input: Unresolved): Finding {
  const { asset, dependency } = input;
  const { key, parameter, via } = dependency;
  const report = (advice: string, fix?: Fix): Finding =>
    finding(
      "unresolved-asset-input",
      dependencyPlace(dependency),
      `No asset has the key \`${key.parts.join("/")}\`.${advice}`,
      fix,
    );

  const fn = asset.definition?.fn;
  const [misnamed] =
    via === "parameter" && fn && parameter ? configTakenForInput(fn, parameter) : [];
  if (misnamed) return misnamed;
  if (via === "parameter" && parameter && context.repository.resources.has(parameter.name)) {
    return report(
      " To get the resource of that name, annotate the parameter with `ResourceParam[...]`.",
    );
  }
  const namesakes = index.namesakes(key).filter((other) => other !== asset.key);
  if (namesakes.length > 0) {
    const which =
      namesakes.length > 1
        ? `It could be ${listNames(namesakes, "or")}`
        : `There is \`${namesakes.join()}\``;
    return report(
      ` ${which}, and \`AssetIn(key=[...])\` takes the whole key, one string for each part.`,
    );
  }
  const meant = index.nearest(key, asset.key);
  if (meant === undefined)
    return report(" Define that asset, or list it in `deps` if it is made elsewhere.");
  const isSibling = keyParts(meant).length === key.parts.length;
  const fix =
    via === "parameter" && fn && parameter && isSibling
      ? renameParameter(fn, parameter, keyParts(meant).at(-1))
      : respell(context, key, meant);
  return report(didYouMean(meant), fix);
}

function nearMiss(
  context: LocationContext,
  index: KeyIndex,
  { asset, dependency }: Unresolved,
): Finding[] {
  const { key } = dependency;
  const isOther = (other: AssetKey): boolean =>
    other !== asset.key && !asset.upstream.some((each) => each.key === other);
  const meant = index.nearMisses(key).find(isOther);
  // A slash inside a part is an error, which another rule reports.
  if (meant === undefined || key.parts.some((part) => part.includes("/"))) return [];
  if (mayComeFromLibrary(context, key)) return [];
  const message = `No asset has the key \`${key.key}\`, so Dagster invents an external one and links nothing.${didYouMean(meant)}`;
  return [
    finding(
      "near-miss-dependency",
      dependencyPlace(dependency),
      message,
      respell(context, key, meant),
    ),
  ];
}

export function dependencyPlace({ at, key, via }: Dependency): Place {
  return via !== "parameter" && encloses(at, key.token) ? key.token : at;
}

/** Fixes a key in which only the last part is wrong. */
export function respell(
  { sources }: LocationContext,
  key: Key,
  meant: AssetKey | undefined,
): Fix | undefined {
  const parts = meant === undefined ? [] : keyParts(meant);
  const isSibling = parts.slice(0, -1).join("/") === key.parts.slice(0, -1).join("/");
  const isString = /^["']/.test(sources.text(spanOf(key.token)));
  return isSibling && isString
    ? sources.rename(spanOf(key.token), key.parts.at(-1) ?? "", parts.at(-1))
    : undefined;
}
