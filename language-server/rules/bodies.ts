/** What the body of an op or asset reads from its `context`. */
import type { Assets, Op } from "../analysis/dagster/model.ts";
import { roleOf } from "../analysis/dagster/parameters.ts";
import type { Trace } from "../analysis/evaluator/unit.ts";
import type { FunctionValue, Member, Parameter, Value } from "../analysis/evaluator/values.ts";
import type { FunctionNode } from "../analysis/syntax/tree.ts";
import { walk } from "../analysis/syntax/walk.ts";
import { cachedBy } from "./collections.ts";
import type { LocationContext } from "./context.ts";
import { mentionsOf } from "./variables.ts";

export function contextParameter({ parameters: [first] }: FunctionValue): Parameter | undefined {
  return first && roleOf(first, 0) === "context" ? first : undefined;
}

/** The function that Dagster calls, if nothing stands between the two. */
export function plainBody(definition: Op | Assets): FunctionValue | undefined {
  const { fn } = definition;
  const isGraph = definition.kind === "assets" && definition.graph !== undefined;
  return fn && !fn.obscured && !fn.wrapper && !isGraph ? fn : undefined;
}

/** Each `context.x` and `context.x.y`, also in the project's helpers that are handed `context`. */
export function contextReads({ analysis }: LocationContext, definition: Op | Assets): Member[] {
  const fn = plainBody(definition);
  const context = fn && contextParameter(fn);
  return context && usesContextSurely(fn.node, context.name)
    ? readsIn(analysis.trace(fn), context)
    : [];
}

// A body that catches exceptions, or asks `hasattr`, may be ready for the read to fail.
const usesContextSurely = cachedBy((node: FunctionNode, name: string): boolean => {
  if (mentionsOf(name, node.body).length === 0) return false;
  let isWary = false;
  walk(node.body, (each) => {
    isWary ||=
      each.kind === "try" || (each.kind === "name" && /^(hasattr|suppress)$/.test(each.id));
    return true;
  });
  return !isWary;
});

const readsIn = cachedBy(({ unit }: Trace, context: Parameter): Member[] => {
  const isContext = (value: Value): boolean =>
    value.kind === "placeholder" && value.parameter === context;
  return unit.members.filter(
    ({ of }) => isContext(of) || (of.kind === "member" && isContext(of.of)),
  );
});
