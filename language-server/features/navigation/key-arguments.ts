/** Finds asset keys in the arguments of calls that the graph does not depend on, as in tests. */
import type { Analysis } from "../../analysis/analysis.ts";
import { listedDependencies } from "../../analysis/dagster/dependencies.ts";
import { keyFromArguments, keyOf } from "../../analysis/dagster/keys.ts";
import type { Key } from "../../analysis/dagster/model.ts";
import { selectionOf } from "../../analysis/dagster/selections.ts";
import type { Evaluator } from "../../analysis/evaluator/evaluator.ts";
import { namedEntries } from "../../analysis/evaluator/read.ts";
import { str, type Value } from "../../analysis/evaluator/values.ts";
import { textOf, type Place } from "../../analysis/syntax/source.ts";
import type { CallNode, Expression } from "../../analysis/syntax/tree.ts";
import { calledName, walk } from "../../analysis/syntax/walk.ts";
import { readAt, valueAt } from "./local-values.ts";

export const takesKeyFirst =
  /^((load_)?asset_value|AssetMaterialization|AssetObservation|AssetCheckKey|AssetIn|AssetDep|asset_sensor|(get|resolve)_assets_def|get_latest_materialization_event|get_materialized_partitions|fetch_(materializations|observations))$/;
const listsKeys = /^(additional_deps|monitored_assets|asset_keys)$/;
const spellsKeys = /(^|\.)(AssetKey(\.from_user_string)?|AssetSelection\.\w+)$/;

/** `evaluated` has the places of the keys that are known already. */
export function keysInArguments(analysis: Analysis, file: string, evaluated: Set<Place>): Key[] {
  const keys: Key[] = [];
  const read = (expression: Expression, take?: (run: Evaluator, value: Value) => unknown): void => {
    const spelled = readAt(analysis, expression, (run, value) => {
      take?.(run, value);
      return run.unit.keys;
    });
    keys.push(...(spelled ?? []));
  };
  walk(analysis.module(file)?.scope.module.parsed.body ?? [], (node) => {
    if (node.kind !== "call") return true;
    if (spellsKeys.test(textOf(node.callee)) && !evaluated.has(node)) read(node);
    for (const { name, value: argument } of node.args) {
      if (evaluated.has(argument)) continue;
      const keyword = name?.id ?? (argument === node.args[0]?.value ? firstKeyword(node) : "");
      if (isKey(node, keyword)) read(argument, keyOf);
      else if (listsKeys.test(keyword)) read(argument, listedDependencies);
      else if (/^(deps|ins)$/.test(keyword) && isIntegration(valueAt(analysis, node.callee)))
        read(argument, keyword === "deps" ? listedDependencies : keysOfInputs);
      else if (isSelection(node, keyword))
        read(argument, (run, value) => selectionOf(run, value, argument));
    }
    return true;
  });
  return keys;
}

function keysOfInputs(run: Evaluator, ins: Value): unknown[] {
  return namedEntries(ins).map(
    ({ name, key, value }) =>
      value.kind === "call" &&
      keyFromArguments(run, value, str(name, key.at), { key: 0, prefix: 2 }),
  );
}

const firstKeyword = (call: CallNode): string =>
  takesKeyFirst.test(calledName(call)?.id ?? "") ? "asset_key" : "";

/** An integration's factory, such as that of a notebook, is not evaluated. */
export const isIntegration = (callee: Value | undefined): boolean =>
  callee?.kind === "external" && /^dagster[^.]/.test(callee.name);

const isKey = (call: CallNode, keyword: string): boolean =>
  keyword === "asset_key" || (/^(key|asset)$/.test(keyword) && firstKeyword(call) !== "");

const isSelection = (call: CallNode, keyword: string): boolean =>
  keyword === "asset_selection" ||
  (keyword === "selection" && /^materialize(_to_memory)?$/.test(calledName(call)?.id ?? ""));
