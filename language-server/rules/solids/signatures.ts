/** A solid's function against its decorator: the `context` parameter, and the input definitions. */
import { nearest } from "../../../common/model/nearest.ts";
import { typeName } from "../../analysis/config/annotations.ts";
import type { Op, OpGraph, Port } from "../../analysis/dagster/model.ts";
import { given, itemsOf } from "../../analysis/evaluator/read.ts";
import type { FunctionValue, Value } from "../../analysis/evaluator/values.ts";
import { portOption } from "../../analysis/solids/solids.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { contextParameter } from "../core/bodies.ts";
import { didYouMean, finding, type Finding, type Fix } from "../core/finding.ts";
import { insertion, type Sources } from "../core/sources.ts";
import { parameterForNothing } from "../ops/signatures.ts";

export function solidSignatureMistakes(sources: Sources, solid: Op | OpGraph): Finding[] {
  const { fn } = solid;
  if (!fn || fn.obscured || solid.configured) return [];
  return [
    ...(solid.kind === "op" ? missingContext(solid, fn) : []),
    ...(solid.portsKnown ? solid.inputs : []).flatMap((port) =>
      inputMistake(sources, solid, fn, port),
    ),
  ];
}

function missingContext({ call }: Op, fn: FunctionValue): Finding[] {
  const schema = given(call, "config_schema");
  // Dagster takes an empty schema for none.
  const hasSchema =
    schema?.kind === "dict"
      ? schema.entries.size > 0
      : itemsOf(schema).length > 0 || isLibraryType(schema);
  const isVariadic = fn.parameters[0]?.node.form === "*";
  if (!hasSchema || isVariadic || contextParameter(fn)) return [];
  const message = "A solid with a `config_schema` needs `context` as its first parameter.";
  return [finding("missing-context-parameter", fn.at, message, addContext(fn))];
}

function isLibraryType(schema: Value | undefined): boolean {
  return (
    (schema?.kind === "external" || schema?.kind === "call") &&
    /^(builtins|dagster)\./.test(schema.name)
  );
}

function addContext({ node, parameters }: FunctionValue): Fix | undefined {
  const { source, end } = node.name;
  if (source.text[end] !== "(") return undefined;
  const { file, start } = spanOf({ source, start: end + 1, end: end + 1 });
  const text = parameters.length > 0 ? "context, " : "context";
  return { title: "Add the context parameter", edits: [insertion(file, start, text)] };
}

function inputMistake(
  sources: Sources,
  solid: Op | OpGraph,
  fn: FunctionValue,
  port: Port,
): Finding[] {
  const { name, at, parameter, declaration } = port;
  if (!declaration) return [];
  const type = portOption(port, "dagster_type");
  // A composite solid is handed its `Nothing` inputs, to pass them on.
  if (solid.kind === "op" && typeName(type) === "dagster.Nothing")
    return parameter ? [parameterForNothing(name, at)] : [];
  const mayBeNothing =
    type?.kind === "unknown" || type?.kind === "placeholder" || type?.kind === "call";
  if (parameter || mayBeNothing || fn.parameters.some(({ node }) => node.form === "**")) return [];
  const spare = solid.inputs.filter((each) => !each.declaration).map((each) => each.name);
  const meant = nearest(name, spare);
  const advice = didYouMean(meant) || " Add it, or give the input the type `Nothing`.";
  const message = `The function has no parameter \`${name}\`.${advice}`;
  return [finding("mismatched-inputs", at, message, sources.rename(spanOf(at), name, meant))];
}
