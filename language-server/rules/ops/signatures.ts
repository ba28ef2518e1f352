/** The parameters of ops and assets: `config`, `context`, and those that `ins` names. */
import { nearest } from "../../../common/model/nearest.ts";
import {
  isConfigClass,
  isResourceClass,
  typeArguments,
  typeName,
  unionOf,
} from "../../analysis/config/annotations.ts";
import { classSchema } from "../../analysis/config/class-schema.ts";
import type { Assets, Op } from "../../analysis/dagster/model.ts";
import { argumentOf, entryOf, given, namedEntries } from "../../analysis/evaluator/read.ts";
import type { Call, FunctionValue, Parameter, Value } from "../../analysis/evaluator/values.ts";
import { textOf, type Place } from "../../analysis/syntax/source.ts";
import { contextParameter } from "../core/bodies.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { renameParameter } from "../core/variables.ts";

// Observable source assets and the decorators of libraries read their functions in other ways.
const checkedDecorators = /^dagster\.(op|asset|multi_asset|asset_check|multi_asset_check)$/;

export function signatureMistakes({ fn, call }: Op | Assets): Finding[] {
  if (!fn || fn.obscured || !checkedDecorators.test(call.name)) return [];
  const context = contextParameter(fn);
  const ofParameters = fn.parameters.flatMap((parameter) => {
    const isRead = parameter === context || parameter.name === "config";
    return (
      (isRead ? postponedAnnotation(fn, parameter) : undefined) ??
      misnamedParameter(parameter) ??
      optionalConfig(parameter) ??
      unfillableParameter(call, fn, parameter) ??
      []
    );
  });
  return [...ofParameters, ...inputsWithoutParameter(call, fn)];
}

function optionalConfig({
  name,
  annotation,
  node,
  default: fallback,
}: Parameter): Finding | undefined {
  if (name !== "config" || !annotation) return undefined;
  const { options, nullable } = unionOf(annotation);
  if (!options.some((type) => isConfigClass(type) && !isResourceClass(type))) return undefined;
  const at = nullable ? node.annotation : fallback && node.default;
  const message =
    "`config` can be neither optional nor given a default. Give the defaults to the fields of its class.";
  return at && finding("invalid-config-schema", at, message);
}

function unfillableParameter(
  call: Call,
  fn: FunctionValue,
  { name, node, annotation, at }: Parameter,
): Finding | undefined {
  if (fn.signatureGap || fn.wrapper) return undefined;
  if (node.form === "*" && name) {
    const message = `Dagster passes inputs by name, so it refuses \`*${name}\`. Use \`**${name}\`, or a parameter for each input.`;
    return finding("mismatched-inputs", at, message);
  }
  const declared = entryOf(given(call, "ins"), name);
  const type = declared ? declaredType(declared) : annotation;
  return typeName(type) === "dagster.Nothing" ? parameterForNothing(name, at) : undefined;
}

export function parameterForNothing(name: string, at: Place): Finding {
  const message = `\`${name}\` is an input of type \`Nothing\`, which carries no value. Declare it only in the decorator, and remove the parameter.`;
  return finding("mismatched-inputs", at, message);
}

/** Nothing if an `In` or `AssetIn` gives no type. What cannot be read stands for itself. */
function declaredType(input: Value): Value | undefined {
  if (input.kind !== "call" || input.gap || !/^dagster\.(Asset)?In$/.test(input.name)) return input;
  return argumentOf(input, "dagster_type", input.name === "dagster.In" ? 0 : 5)?.value;
}

function inputsWithoutParameter(
  call: Call,
  { parameters, signatureGap }: FunctionValue,
): Finding[] {
  if (signatureGap || parameters.some(({ node }) => node.form.startsWith("*"))) return [];
  const names = parameters.map(({ name }) => name);
  return namedEntries(given(call, "ins")).flatMap(({ name, key, value }) => {
    // An input of another type may be of `Nothing`, which needs no parameter.
    const type = declaredType(value);
    const carriesValue = !type || /^(builtins|pandas|polars)\./.test(typeName(type) ?? "");
    if (!carriesValue || names.includes(name)) return [];
    const advice =
      didYouMean(nearest(name, names)) || " Add it, or give the input the type `Nothing`.";
    return finding(
      "mismatched-inputs",
      key.at,
      `The function has no parameter \`${name}\`.${advice}`,
    );
  });
}

function postponedAnnotation(
  fn: FunctionValue,
  { name, node: { annotation } }: Parameter,
): Finding | undefined {
  const isPostponed = fn.closure.module.parsed.postponesAnnotations;
  if (!annotation || (!isPostponed && annotation.kind !== "str")) return undefined;
  const remedy = isPostponed
    ? "Remove `from __future__ import annotations` from this file."
    : "Remove the quotes.";
  const message = `Dagster needs the type of \`${name}\` itself, and gets only the string ${isPostponed ? `"${textOf(annotation)}"` : textOf(annotation)}. ${remedy}`;
  return finding("postponed-annotation", annotation, message);
}

function misnamedParameter({ name, annotation, at }: Parameter): Finding | undefined {
  if (name !== "config" || (annotation && !failsAsConfig(annotation))) return undefined;
  const message = annotation
    ? "A parameter named `config` is read as run config, and this is a resource. Rename the parameter and the resource's key."
    : "A parameter named `config` needs a `Config` class as its type. If it is an input, rename it.";
  return finding("misnamed-config-parameter", at, message);
}

/** Dagster passes a resource named `config` as usual, if its class also makes a schema that asks for nothing. */
function failsAsConfig(annotation: Value): boolean {
  const isMarked = typeName(annotation) === "dagster.ResourceParam";
  const type = isMarked ? typeArguments(annotation)[0] : annotation;
  if (type?.kind !== "class") return false;
  if (!isResourceClass(type)) return isMarked && type.externalBases.length === 0;
  const schema = classSchema(type).type;
  return schema.kind === "shape" && schema.fields.some(({ required }) => required);
}

/** A `Config` may well be an input, so this is a mistake only where nothing feeds the parameter. */
export function configTakenForInput(fn: FunctionValue, parameter: Parameter): Finding[] {
  const { name, annotation, at } = parameter;
  if (!isConfigClass(annotation) || isResourceClass(annotation) || parameter.default) return [];
  const message = `A \`Config\` parameter has to be named \`config\`. As \`${name}\`, it is an input that nothing feeds.`;
  return [
    finding("misnamed-config-parameter", at, message, renameParameter(fn, parameter, "config")),
  ];
}
