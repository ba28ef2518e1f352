/** Events that do not fit the definition whose body gives them. */
import { nearest } from "../../../common/model/nearest.ts";
import type { Assets, Op } from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import { given, itemsOf, stringOf } from "../../analysis/evaluator/read.ts";
import type { Trace } from "../../analysis/evaluator/unit.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { Sources } from "../core/sources.ts";

/** An `Output` for a dynamic output, or a `DynamicOutput` for a plain one. */
export function yieldsOfWrongKind({ yields }: Trace, op: Op): Finding[] {
  // Without `out`, a return annotation may make the output dynamic.
  const isDeclared =
    op.portsKnown && !usesSolidsApi(op) && (given(op.call, "out") ?? !op.fn?.returns);
  const [only, other] = isDeclared ? op.outputs : [];
  const declared = only?.declaration;
  if (
    !only ||
    other ||
    (declared && (declared.kind !== "call" || !/^dagster\.(Dynamic)?Out$/.test(declared.name)))
  )
    return [];
  const wrong = only.dynamic ? "dagster.Output" : "dagster.DynamicOutput";
  const message = only.dynamic
    ? "The output is dynamic, so yield a `DynamicOutput` with a `mapping_key`."
    : "The output is not dynamic. Declare `out=DynamicOut()`, or yield an `Output`.";
  return yields.flatMap(({ value, at }) =>
    value.kind === "call" && value.name === wrong ? finding("mismatched-outputs", at, message) : [],
  );
}

/** Only last parts are compared, since a loader may have put a prefix on the specs. */
export function strayResults(
  sources: Sources,
  { yields, returns }: Trace,
  { specs, gap }: Assets,
): Finding[] {
  const names = specs.flatMap(({ key }) => key.parts.slice(-1));
  const known = new Set(names);
  const results = gap
    ? []
    : [...yields, ...returns].flatMap(({ value }) => [value, ...itemsOf(value)]);
  return results.flatMap((result) => {
    const materialized = assetNamedBy(result);
    if (!materialized || known.has(materialized.name)) return [];
    const { name, at } = materialized;
    const meant = nearest(name, names);
    const message = `\`${name}\` is not one of this multi-asset's keys.${didYouMean(meant)}`;
    return finding("mismatched-outputs", at, message, sources.rename(spanOf(at), name, meant));
  });
}

/** The last part of a `MaterializeResult`'s key. */
export function assetNamedBy(result: Value): { name: string; at: Place } | undefined {
  if (result.kind !== "call" || result.name !== "dagster.MaterializeResult") return undefined;
  const key = given(result, "asset_key");
  const last = key?.kind === "list" && !key.gap ? key.items.at(-1) : key;
  const [name, at] =
    last?.kind === "key" ? [last.parts.at(-1), last.token] : [stringOf(last), last?.at];
  return name === undefined || !at || name.includes("/") ? undefined : { name, at };
}
