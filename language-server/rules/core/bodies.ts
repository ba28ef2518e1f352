/** What the body of an op or asset reads from its `context`. */
import { cachedBy } from "../../../common/collections.ts";
import type { Assets, Op } from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { Unit, type Trace } from "../../analysis/evaluator/unit.ts";
import type { FunctionValue, Member, Parameter, Value } from "../../analysis/evaluator/values.ts";
import type { LocationContext } from "./context.ts";

export function contextParameter({ parameters: [first] }: FunctionValue): Parameter | undefined {
  return first && roleOf(first, 0) === "context" ? first : undefined;
}

/** The function that Dagster calls, if nothing stands between the two. */
export function plainBody(definition: Op | Assets): FunctionValue | undefined {
  const { fn } = definition;
  const isGraph = definition.kind === "assets" && definition.graph !== undefined;
  return fn && !fn.obscured && !fn.wrapper && !isGraph ? fn : undefined;
}

/**
 * Each `context.x` and `context.x.y`, also in the project's helpers that are handed `context`.
 * It gives none for a body that cannot read anything about `topic`.
 */
export function contextReads(
  { analysis }: LocationContext,
  definition: Op | Assets,
  topic: Topic,
): Member[] {
  const fn = mayRead(definition, topic) ? plainBody(definition) : undefined;
  const context = fn && contextParameter(fn);
  return context ? readsIn(analysis.trace(fn), context) : [];
}

/** Goes by the body's text, which spares most bodies from being evaluated. */
export function mayRead({ fn }: Op | Assets, topic: Topic): boolean {
  return fn !== undefined && topicsOf(fn).includes(topic);
}

const topics = ["resources", "partition"] as const;
type Topic = (typeof topics)[number];

const topicsOf = cachedBy((fn: FunctionValue): Topic[] => {
  const context = contextParameter(fn)?.name;
  if (context === undefined) return [];
  const { source, body, end } = fn.node;
  const text = source.text.slice(body[0]?.start ?? end, end);
  // A body that asks `hasattr` may be ready for the read to fail.
  if (text.includes("hasattr(")) return [];
  const isHandedOn = new RegExp(`\\b${context}\\b(?!\\.)`).test(text);
  return topics.filter((topic) => isHandedOn || text.includes(topic));
});

const readsIn = cachedBy(({ unit }: Trace, context: Parameter): Member[] => {
  const isContext = (value: Value): boolean =>
    value.kind === "placeholder" && value.parameter === context;
  return unit.members.filter(
    ({ of }) => isContext(of) || (of.kind === "member" && isContext(of.of)),
  );
});

/** The bodies of graphs, which are evaluated as they are defined, with ops wired instead of called. */
export function composedFunctions({ definitions }: Unit): FunctionValue[] {
  return definitions.flatMap((each) =>
    each.kind === "graph" || each.kind === "job" || (each.kind === "assets" && each.graph)
      ? (each.fn ?? [])
      : [],
  );
}
