/** Narrows what is marked to one token, so that a long call is not underlined whole. */
import type { Definition } from "../../analysis/dagster/model.ts";
import { argumentOf } from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import type { Expression } from "../../analysis/syntax/tree.ts";
import { calledName } from "../../analysis/syntax/walk.ts";

/** `materialize` in `dg.materialize(...)`, and `map` in `a().b().map(...)`. */
export function calleePlace({ at }: Pick<Call, "at">): Place {
  const node = at as Expression;
  return node.kind === "call" ? (calledName(node) ?? node.callee) : at;
}

/** Where a definition gets its name: an argument that spells it, or else its function. */
export function namePlace(definition: Definition): Place {
  const named = argumentOf(definition.call, "name", definition.fn ? undefined : 0);
  return named?.value.kind === "str" ? named.value.at : calleePlace(definition);
}
