/** The inputs that a factory declares by assigning to `__signature__`. */
import { allKnown, given, isWhole, itemsOf } from "../evaluator/read.ts";
import type { Str, Value } from "../evaluator/values.ts";
import { roleOf } from "./parameters.ts";

/** The strings that name them, or nothing unless every parameter can be read. */
export function signatureInputs(signature: Value | undefined): Str[] | undefined {
  if (signature?.kind !== "call") return undefined;
  const { name, callee } = signature;
  const isReplaced = callee.kind === "member" && callee.name === "replace";
  if (name !== "inspect.Signature" && !isReplaced) return undefined;
  const listed = given(signature, "parameters", isReplaced ? undefined : 0);
  const inputs = itemsOf(listed).map(inputsOf);
  return isWhole(listed) && allKnown(inputs) ? inputs.flat() : undefined;
}

function inputsOf(parameter: Value, index: number): Str[] | undefined {
  if (parameter.kind !== "call" || parameter.name !== "inspect.Parameter" || parameter.gap)
    return undefined;
  const [name, kind] = [given(parameter, "name", 0), given(parameter, "kind", 1)];
  if (name?.kind !== "str" || kind?.kind !== "external") return undefined;
  if (!/\.(POSITIONAL_OR_KEYWORD|KEYWORD_ONLY)$/.test(kind.name)) return undefined;
  const role = roleOf({ name: name.value, annotation: given(parameter, "annotation") }, index);
  if (role === "input-or-resource") return undefined;
  return role === "input" ? [name] : [];
}
