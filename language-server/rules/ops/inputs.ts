/** Calls in a graph's body that feed an input which is not there, or leave out one that has to be fed. */
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { typeName } from "../../analysis/config/annotations.ts";
import type { Invocation } from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";
import { renameParameter } from "../core/variables.ts";
import { configTakenForInput } from "./signatures.ts";

export function unknownInputs(
  sources: Sources,
  { name: node, definition, call }: Invocation,
): Finding[] {
  const { fn } = definition;
  if (definition.kind === "assets" || !definition.portsKnown || !fn || fn.obscured) return [];
  // Any parameter is allowed for, since one that looks like a resource may be an input.
  const accepted = new Set([...fn.parameters, ...definition.inputs].map(({ name }) => name));
  const names = definition.inputs.map(({ name }) => name);
  const inputs =
    names.length > 0 ? ` Its inputs are ${listNames(names, "and")}.` : " It has no inputs.";

  return call.args.flatMap(({ name, nameAt, at }, position) => {
    if (name === undefined) {
      return position < accepted.size
        ? []
        : finding("invalid-op-argument", at, `\`${node}\` is given too many arguments.${inputs}`);
    }
    if (accepted.has(name) || !nameAt) return [];
    const meant = nearest(name, names);
    const fix = sources.rename(spanOf(nameAt), name, meant);
    return finding(
      "invalid-op-argument",
      nameAt,
      `\`${node}\` has no input \`${name}\`.${didYouMean(meant) || inputs}`,
      fix,
    );
  });
}

export function unfedInputs({ definition, inputs, call }: Invocation): Finding[] {
  const { fn } = definition;
  if (definition.kind !== "op" || !fn || fn.obscured || !definition.portsKnown || call.gap)
    return [];
  // A solid takes no config or resources as parameters, so the advice below is not for it.
  if (usesSolidsApi(definition)) return [];
  return definition.inputs.flatMap(({ name, parameter, declaration }) => {
    if (!parameter || parameter.default || declaration || inputs.has(name)) return [];
    const misnamed = configTakenForInput(fn, parameter);
    if (/^dagster\.\w+ExecutionContext$/.test(typeName(parameter.annotation) ?? "")) {
      const message = `The context has to be the first parameter, and named \`context\`. As \`${name}\`, it is an input that nothing feeds.`;
      return finding(
        "unconnected-op-input",
        parameter.at,
        message,
        fn.parameters[0] === parameter ? renameParameter(fn, parameter, "context") : undefined,
      );
    }
    if (misnamed.length > 0 || !isPlainClass(parameter.annotation)) return misnamed;
    const message = `Nothing feeds \`${name}\`, and config cannot supply its type. Pass it another op's output, or if it is a resource, annotate it with \`ResourceParam[...]\`.`;
    return finding("unconnected-op-input", parameter.at, message);
  });
}

/** A decorator could give the class a loader, by which config would supply it. */
function isPlainClass(type: Value | undefined): boolean {
  return (
    type?.kind === "class" && type.externalBases.length === 0 && type.node?.decorators.length === 0
  );
}
