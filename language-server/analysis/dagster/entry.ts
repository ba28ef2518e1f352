/** Finds the definitions that a code location names, by the rules that Dagster uses. */
import type { CodeLocation, CodeTarget } from "../../../common/model/code-location.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { invoke, newCall } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { importModule, variablesOf } from "../evaluator/imports.ts";
import { external, isOpaque, isSequence, unknown } from "../evaluator/values.ts";
import type { Call, ModuleValue, Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import { isChecksOnly } from "./checks.ts";
import { definitionsOf, isLazy, merge } from "./definitions.ts";
import { loadDefsModule } from "./defs-folder.ts";
import { isAsset, isDefinition, scan } from "./loaders.ts";
import type { Definitions } from "./model.ts";

export function loadLocation(
  run: Evaluator,
  { target, attribute }: CodeLocation,
  at: Place,
): Definitions {
  const call = newCall(run, external("dagster.Definitions", at), [], at);
  const module = entryModule(run, target, at);
  if (
    module.kind !== "module" ||
    (target.kind !== "defs-module" && !run.program.load(module, run.unit))
  ) {
    return merge(call, [
      unknown(`${target.kind === "file" ? target.path : target.name} was not found`, at),
    ]);
  }
  if (target.kind === "defs-module") return merge(call, [loadDefsModule(run, module, call)]);
  const targets =
    attribute === undefined
      ? targetsIn(run, module, call)
      : [attributeOf(run, module, attribute, at)];
  const loaded = targets.map((each) =>
    asDefinitions(each.kind === "function" ? invoke(run, each, [], each.at) : each, call),
  );
  const [only, other] = loaded;
  if (only?.kind === "definitions" && !other) return only;
  return { ...merge(call, loaded), joinsRepositories: other !== undefined };
}

export function entryModule(run: Evaluator, target: CodeTarget, at: Place): Value {
  return target.kind === "file"
    ? run.program.moduleAt(target.path, at)
    : importModule(run, target.name, at);
}

function targetsIn(run: Evaluator, module: ModuleValue, call: Call): Value[] {
  const variables = variablesOf(run, module);
  const values = [...new Set(variables.values())];
  const lazy = values.filter(isLazy);
  if (lazy.length > 0) return lazy;
  const usual = variables.get("defs");
  if (usual?.kind === "definitions") return [usual];
  const assembled = values.filter((value) => value.kind === "definitions");
  const repositories = assembled.filter((each) => each.call.name === "dagster.repository");
  if (assembled.length > 0)
    return assembled.length > repositories.length
      ? assembled.filter((each) => !repositories.includes(each))
      : repositories;
  if (usual && isOpaque(usual)) return [usual];
  const jobs = values.filter(({ kind }) => kind === "job");
  const graphs = values.filter(({ kind }) => kind === "graph");
  const loose =
    jobs.length > 0
      ? jobs
      : graphs.length > 0
        ? graphs
        : scan(run, module, isAsset).filter(
            (value) => value.kind !== "assets" || !isChecksOnly(value),
          );
  return [definitionsOf(call, loose)];
}

function asDefinitions(value: Value, call: Call): Value {
  if (isSequence(value)) return definitionsOf(call, value.items);
  return isDefinition(value) || value.kind === "graph" ? definitionsOf(call, [value]) : value;
}
