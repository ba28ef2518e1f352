/** The annotations of `context` and of the result, which Dagster holds against the definition. */
import { typeArguments, typeName, unionOf } from "../../analysis/config/annotations.ts";
import { withNested } from "../../analysis/config/runnable.ts";
import type { Assets, Op, OpJob } from "../../analysis/dagster/model.ts";
import type { Parameter, Value } from "../../analysis/evaluator/values.ts";
import { spanOf, textOf } from "../../analysis/syntax/source.ts";
import { knowsAllChecks } from "../assets/checks.ts";
import { contextParameter, plainBody } from "../core/bodies.ts";
import { finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";

const ofAssets = { own: "AssetExecutionContext", refused: "AssetCheckExecutionContext" };
const ofChecks = { own: "AssetCheckExecutionContext", refused: "AssetExecutionContext" };
const contexts: Record<string, { own: string; refused?: string } | undefined> = {
  "dagster.op": { own: "OpExecutionContext" },
  "dagster.asset": ofAssets,
  "dagster.multi_asset": ofAssets,
  "dagster.asset_check": ofChecks,
  "dagster.multi_asset_check": ofChecks,
};
const neverContext =
  /^(typing\.Any|builtins\.\w+|dagster\.((Sensor|Schedule)Evaluation|Input|Output|Hook|InitResource)Context)$/;

function annotatedContext(definition: Op | Assets): Parameter | undefined {
  const fn = plainBody(definition);
  // An annotation that is only a string has a rule of its own.
  if (!fn || fn.signatureGap || fn.closure.module.parsed.postponesAnnotations) return undefined;
  const context = contextParameter(fn);
  return context?.node.annotation?.kind === "str" ? undefined : context;
}

export function wrongContext(sources: Sources, definition: Op | Assets): Finding[] {
  const wanted = contexts[definition.call.name];
  const context = wanted && annotatedContext(definition);
  if (!context?.annotation || !wanted) return [];
  const { options, nullable } = unionOf(context.annotation);
  const name = typeName(context.annotation) ?? "";
  // A multi-asset may hold only checks.
  const isOfOtherKind =
    name === `dagster.${wanted.refused ?? ""}` &&
    definition.kind === "assets" &&
    (wanted === ofChecks || definition.specs.length > 0);
  if (!nullable && options.length === 1 && !neverContext.test(name) && !isOfOtherKind) return [];
  return retype(sources, context, wanted.own, "Dagster refuses this type for `context`");
}

/** An op may ask for an asset's context only inside a graph-backed asset. */
export function assetContextsInJob(sources: Sources, { graph, name }: OpJob): Finding[] {
  const nodes = withNested([graph]);
  if (nodes.some(({ kind }) => kind === "assets")) return [];
  return nodes.flatMap((node) => {
    const context = node.kind === "op" ? annotatedContext(node) : undefined;
    if (!context || typeName(context.annotation) !== `dagster.${ofAssets.own}`) return [];
    const fault = `In the job \`${name ?? ""}\` this op makes no asset`;
    return retype(sources, context, "OpExecutionContext", fault);
  });
}

function retype(sources: Sources, context: Parameter, type: string, fault: string): Finding[] {
  const at = context.node.annotation ?? context.at;
  // A bare name would need an import too.
  const owner = /^(dg|dagster)\.\w+$/.exec(textOf(at))?.[1];
  const fix = sources.rename(spanOf(at), textOf(at), owner && `${owner}.${type}`);
  return [finding("wrong-context-type", at, `${fault}. Use \`${type}\`, or no annotation.`, fix)];
}

const plainType =
  /^(builtins\.\w+|typing\.(Any|List|Dict|Tuple|Set|Sequence|Mapping)|(pandas|polars)\.DataFrame)$/;

/** Dagster hands each output its part of the annotation, except for a generator. */
export function wrongResultType(definition: Op | Assets): Finding[] {
  const fn = plainBody(definition);
  const count = outputCount(definition);
  if (!fn?.returns || fn.node.isGenerator || fn.signatureGap || count === undefined || count < 2)
    return [];
  const isPlain = (type: Value): boolean =>
    type.kind === "none" || plainType.test(typeName(type) ?? "");
  const parts = typeArguments(fn.returns);
  const isTuple = parts.length > 0 && /\.tuple$/i.test(typeName(fn.returns) ?? "");
  if (isTuple ? parts.length === count || !parts.some(isPlain) : !isPlain(fn.returns)) return [];
  const checks = definition.kind === "assets" && definition.checks.length > 0;
  const message = `This function has ${count} outputs${checks ? ", counting its checks" : ""}, so its result is annotated as a tuple of ${count} types, or not at all.`;
  return [finding("mismatched-outputs", fn.node.returns ?? fn.at, message)];
}

function outputCount(definition: Op | Assets): number | undefined {
  const { call } = definition;
  if (definition.kind === "op")
    return call.name === "dagster.op" && definition.portsKnown
      ? definition.outputs.length
      : undefined;
  return !definition.gap && knowsAllChecks(definition)
    ? definition.specs.length + definition.checks.length
    : undefined;
}
