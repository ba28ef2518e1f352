/** Asset checks: the decorators, and the factories that Dagster ships. */
import type { Evaluator } from "../evaluator/evaluator.ts";
import { booleanOf, given, stringOf } from "../evaluator/read.ts";
import {
  unknownFrom,
  type Call,
  type FunctionValue,
  type Model,
  type Unknown,
  type Value,
} from "../evaluator/values.ts";
import { keysOf } from "./dependencies.ts";
import { identifierOf, keyOf } from "./keys.ts";
import type { Assets, CheckSpec, Key } from "./model.ts";
import { define, itemsGiven, made, nameFrom, withGap, type Decorate } from "./modelling.ts";
import { resourceUses } from "./parameters.ts";

function newCheck(call: Call, asset: Key, name: string, fn?: FunctionValue): CheckSpec {
  const { at, description } = made(call, fn, given(call, "name", 0)?.at);
  return {
    name,
    asset,
    blocking: booleanOf(given(call, "blocking")) ?? false,
    description,
    at,
    call,
  };
}

function readCheck(
  run: Evaluator,
  call: Call,
  name: string | undefined,
  fn?: FunctionValue,
): CheckSpec | Unknown {
  const target = given(call, "asset");
  const asset = target ? keyOf(run, target) : unknownFrom(call.gap, call.at);
  if (asset.kind !== "key") return asset;
  return name === undefined
    ? unknownFrom(given(call, "name"), call.at)
    : newCheck(call, asset, name, fn);
}

function readSpec(run: Evaluator, spec: Value): CheckSpec | Unknown {
  if (spec.kind !== "call" || spec.name !== "dagster.AssetCheckSpec")
    return unknownFrom(spec, spec.at);
  return readCheck(run, spec, stringOf(given(spec, "name", 0)));
}

/** The readable `AssetCheckSpec`s in an argument. */
export function checkSpecsOf(run: Evaluator, call: Call, argument: string): CheckSpec[] {
  return itemsGiven(run, call, argument)
    .items.map((spec) => readSpec(run, spec))
    .filter(isCheck);
}

const isCheck = (result: CheckSpec | Unknown): result is CheckSpec => !("kind" in result);

function checksDefinition(
  run: Evaluator,
  call: Call,
  fn: FunctionValue | undefined,
  results: (CheckSpec | Unknown)[],
): Assets {
  const checks = results.filter(isCheck);
  const [only] = call.name === "dagster.asset_check" ? checks : [];
  return define(run, {
    kind: "assets",
    ...made(call, fn),
    opName: only ? `${identifierOf(only.asset)}_${only.name}` : nameFrom(call, fn?.name),
    execution: "materializable",
    specs: [],
    checks,
    resources: resourceUses(call, fn),
    gap: results.find((result): result is Unknown => !isCheck(result)),
  });
}

/** Whether it defines checks and no asset, as far as can be told. */
export function isChecksOnly({ specs, call }: Assets): boolean {
  return specs.length === 0 && call.name.includes("check");
}

export const assetCheck: Decorate = (run, call, fn) =>
  checksDefinition(run, call, fn, [readCheck(run, call, nameFrom(call, fn?.name), fn)]);

export const multiAssetCheck: Decorate = (run, call, fn) =>
  checksDefinition(
    run,
    call,
    fn,
    withGap(itemsGiven(run, call, "specs")).map((spec) => readSpec(run, spec)),
  );

/** A factory that gives each of its `assets` the checks that `namesOf` lists, in a list of one. */
export function checkFactory(namesOf: (call: Call) => (string | undefined)[]): Model {
  return (run, call) => {
    const keys = withGap(itemsGiven(run, call, "assets")).flatMap((asset) => keysOf(run, asset));
    const results = keys.flatMap((key) =>
      namesOf(call).map((name) =>
        key.kind !== "key"
          ? key
          : name === undefined
            ? unknownFrom(undefined, call.at)
            : newCheck(call, key, name),
      ),
    );
    return run.list([checksDefinition(run, call, undefined, results)], call.at);
  };
}
