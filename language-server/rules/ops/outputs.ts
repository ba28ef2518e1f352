/** Bodies that do not produce the outputs that their decorator declares. */
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { typeName } from "../../analysis/config/annotations.ts";
import { syntaxAt } from "../../analysis/config/values.ts";
import type { Assets, Op } from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import {
  argumentOf,
  booleanOf,
  given,
  isWhole,
  namedEntries,
  stringOf,
} from "../../analysis/evaluator/read.ts";
import type { Exit, Trace } from "../../analysis/evaluator/unit.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { portOption } from "../../analysis/solids/solids.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { plainBody } from "../core/bodies.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";
import { assetNamedBy, strayResults, yieldsOfWrongKind } from "./yields.ts";

interface Declared {
  name: string;
  /** The last part of its asset's key. */
  asset?: string;
  /** Whether a run is sure to fail if the body gives no value for it. */
  needsValue: boolean;
}

export function mismatchedOutputs({ analysis, computations, sources }: LocationContext): Finding[] {
  const mayHaveSeveral = ({ kind, call }: Op | Assets): boolean =>
    kind === "op" || call.name === "dagster.multi_asset";
  return computations.filter(mayHaveSeveral).flatMap((definition) => {
    const outputs = declaredOutputs(definition);
    const isMultiAsset = definition.kind === "assets";
    const fn = plainBody(definition);
    if (!fn || !(outputs ?? (isMultiAsset || fn.node.isGenerator))) return [];
    const trace = analysis.trace(fn);
    const strays = isMultiAsset
      ? strayResults(sources, trace, definition)
      : yieldsOfWrongKind(trace, definition);
    if (!outputs || trace.unit.gaps.length > 0) return strays;
    return [
      ...strays,
      ...(fn.node.isGenerator
        ? checkYields(sources, trace, outputs)
        : checkReturns(trace, outputs)),
    ];
  });
}

/** Checks are outputs too, under names of Dagster's making, so definitions with any are left out. */
function declaredOutputs(definition: Op | Assets): Declared[] | undefined {
  const { kind, call } = definition;
  if (kind === "op" && usesSolidsApi(definition)) return solidOutputs(definition);
  const declared = given(call, kind === "op" ? "out" : "outs");
  if (declared?.kind !== "dict" || !isWhole(declared) || call.gap || given(call, "check_specs"))
    return undefined;
  const entries = namedEntries(declared);
  if (entries.length !== declared.entries.size) return undefined;
  const assets = new Map(
    kind === "op" ? [] : definition.specs.map(({ output, key }) => [output, key.parts.at(-1)]),
  );
  return entries.map(({ name, value }) => ({
    name,
    asset: assets.get(name),
    needsValue: needsValue(value),
  }));
}

function solidOutputs({ outputs, portsKnown, call }: Op): Declared[] | undefined {
  if (!portsKnown || !given(call, "output_defs")) return undefined;
  return outputs.map((port) => ({
    name: port.name,
    needsValue:
      !port.dynamic &&
      isRequiredValue(portOption(port, "dagster_type"), portOption(port, "is_required")),
  }));
}

function isRequiredValue(type: Value | undefined, isRequired: Value | undefined): boolean {
  const carriesValue =
    !type || type.kind === "class" || /^(builtins|typing)\./.test(typeName(type) ?? "");
  return carriesValue && (!isRequired || booleanOf(isRequired) === true);
}

function needsValue(declaration: Value): boolean {
  const call = declaration.kind === "spec" ? declaration.call : declaration;
  if (call.kind !== "call" || call.gap || !/^dagster\.(Asset)?Out$/.test(call.name)) return false;
  const type = given(call, "dagster_type", call.name === "dagster.Out" ? 0 : undefined);
  const isNone = !type && argumentOf(call, "dagster_type") !== undefined;
  return !isNone && isRequiredValue(type, given(call, "is_required"));
}

const eventWithoutOutput = /^dagster\.(AssetMaterialization|AssetObservation|ExpectationResult)$/;

function checkYields(sources: Sources, { fn, yields }: Trace, outputs: Declared[]): Finding[] {
  const names = outputs.map(({ name }) => name);
  const findings: Finding[] = [];
  const produced = new Set<string>();
  let sawAll = yields.length > 0;
  for (const { value, at } of yields) {
    if (value.kind === "call" && eventWithoutOutput.test(value.name)) continue;
    const isOutput =
      value.kind === "call" && !value.gap && /^dagster\.(Dynamic)?Output$/.test(value.name);
    const written = isOutput
      ? given(value, "output_name", value.name === "dagster.Output" ? 1 : 2)
      : undefined;
    const asset = assetNamedBy(value)?.name;
    const materialized = outputs.filter((output) => asset !== undefined && output.asset === asset);
    for (const output of materialized) produced.add(output.name);
    if (materialized.length > 0) continue;
    const name = isOutput && !written ? "result" : stringOf(written);
    if (name === undefined) sawAll = false;
    else if (names.includes(name)) produced.add(name);
    else {
      const meant = nearest(name, names);
      const advice = didYouMean(meant) || ` Set \`output_name\` to ${listNames(names, "or")}.`;
      const fix = written && sources.rename(spanOf(written.at), name, meant);
      findings.push(
        finding(
          "mismatched-outputs",
          written?.at ?? at,
          `No output is named \`${name}\`.${advice}`,
          fix,
        ),
      );
    }
  }
  const missing = outputs
    .filter(({ name, needsValue }) => needsValue && !produced.has(name))
    .map(({ name }) => name);
  // A return annotation may make an output's type `Nothing`.
  if (findings.length > 0 || !sawAll || missing.length === 0 || mayDeclareNothing(fn.returns))
    return findings;
  const message = `The body never yields ${listNames(missing, "or")}. Yield each required output, or declare it with \`is_required=False\`.`;
  return [finding("mismatched-outputs", fn.at, message)];
}

function mayDeclareNothing(annotation: Value | undefined): boolean {
  if (annotation?.kind === "generic") return annotation.args.some(mayDeclareNothing);
  return (
    annotation?.kind === "none" ||
    annotation?.kind === "unknown" ||
    /^dagster\.(Nothing|MaterializeResult)$/.test(typeName(annotation) ?? "")
  );
}

function checkReturns({ fn, returns }: Trace, outputs: Declared[]): Finding[] {
  if (outputs.length < 2) return [];
  const names = listNames(
    outputs.map(({ name }) => name),
    "and",
  );
  const wantsValues =
    outputs.some(({ needsValue }) => needsValue) && !mayDeclareNothing(fn.returns);
  return returns.flatMap((exit) => {
    const returned = describeMisfit(exit, outputs.length, wantsValues);
    if (returned === undefined) return [];
    const message = `${outputs.length} outputs are declared (${names}), and this returns ${returned}. Return a tuple with one value for each, or yield each as an \`Output\`.`;
    return finding("mismatched-outputs", exit.at, message);
  });
}

function describeMisfit(
  { value, conditional }: Exit,
  count: number,
  wantsValues: boolean,
): string | undefined {
  switch (value.kind) {
    case "none":
      // The end of a body may be out of reach in ways that evaluation cannot tell.
      return wantsValues && !conditional ? "nothing" : undefined;
    case "tuple":
      return value.gap || value.items.length === count ? undefined : `${value.items.length}`;
    case "dict":
      return "a dict";
    case "str":
    case "int":
    case "float":
    case "bool":
      return "one value";
    case "list":
      // A helper's generator is evaluated as a list too, but is not written as one.
      return syntaxAt(value.at) === "list" ? "a list" : undefined;
    default:
      return undefined;
  }
}
