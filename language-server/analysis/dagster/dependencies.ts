/** An asset's upstream assets, from its parameters, `ins` and `deps`. */
import { iterate } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { given, isWhole, namedEntries, placeOfItem } from "../evaluator/read.ts";
import { isSequence, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Unknown, Value } from "../evaluator/values.ts";
import { keyFromArguments, keyOf, newKey } from "./keys.ts";
import type { Dependency, Key } from "./model.ts";
import { inputParameters } from "./parameters.ts";
import { signatureInputs } from "./signatures.ts";

export interface Dependencies {
  deps: Dependency[];
  depsGap?: Unknown;
}

export function joinDependencies(a: Dependencies, b: Dependencies): Dependencies {
  return { deps: [...a.deps, ...b.deps], depsGap: a.depsGap ?? b.depsGap };
}

export function listedDependencies(run: Evaluator, listed: Value | undefined): Dependencies {
  if (!listed) return { deps: [] };
  const { items, gap } =
    listed.kind === "assets"
      ? { items: [listed], gap: undefined }
      : iterate(run, listed, listed.at);
  const result: Dependencies = { deps: [], depsGap: gap };
  for (const [index, item] of items.entries()) {
    const at = isSequence(listed) ? placeOfItem(listed, index) : item.at;
    const call = item.kind === "call" && item.name === "dagster.AssetDep" ? item : undefined;
    const named =
      item.kind === "object" ? item.attributes.asset_key : call && given(call, "asset", 0);
    for (const key of keysOf(run, named ?? item)) {
      if (key.kind === "key") result.deps.push({ key, via: "deps", at, call });
      else result.depsGap ??= key;
    }
  }
  return result;
}

/** All the keys of a multi-asset, or else the one key that the value stands for. */
export function keysOf(run: Evaluator, value: Value): (Key | Unknown)[] {
  if (value.kind !== "assets") return [keyOf(run, value)];
  return [...value.specs.map(({ key }) => key), ...(value.gap ? [value.gap] : [])];
}

export function inputDependencies(
  run: Evaluator,
  call: Call,
  fn: FunctionValue | undefined,
): Dependencies {
  const ins = given(call, "ins");
  const entries = namedEntries(ins);
  const insGap = ins ? (isWhole(ins) ? undefined : unknownFrom(ins, call.at)) : call.gap;
  const assigned = insGap ? undefined : signatureInputs(fn?.signature);
  const signatureGap = fn ? fn.signatureGap : unknownFrom(undefined, call.at);
  const result: Dependencies = {
    deps: [],
    depsGap: assigned ? undefined : (insGap ?? signatureGap),
  };
  for (const input of assigned ?? []) {
    if (entries.some(({ name }) => name === input.value)) continue;
    const key = keyOf(run, input);
    if (key.kind === "key") result.deps.push({ key, via: "ins", at: input.at });
  }
  for (const { name, key: label, value } of entries) {
    const assetIn = value.kind === "call" && value.name === "dagster.AssetIn" ? value : undefined;
    const key = assetIn
      ? keyFromArguments(run, assetIn, str(name, label.at), { key: 0, prefix: 2 })
      : unknownFrom(value, value.at);
    const parameter = fn?.parameters.find((each) => each.name === name);
    if (key.kind === "key")
      result.deps.push({ key, via: "ins", at: key.at, parameter, call: assetIn });
    else result.depsGap ??= key;
  }
  // An entry of `ins` that cannot be read may point any parameter at another key.
  for (const { parameter, role } of insGap ? [] : inputParameters(fn)) {
    if (entries.some(({ name }) => name === parameter.name)) continue;
    const { name, at } = parameter;
    result.deps.push({
      key: newKey([name], at),
      via: "parameter",
      at,
      parameter,
      maybeResource: role !== "input",
    });
  }
  return result;
}
