/** Answers the calls that compare assets' values before and after a run. */
import type { InstanceId } from "../../common/model/instance.ts";
import type { ComparisonCalls } from "../../common/protocol/comparisons.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import { Comparisons } from "../compare/comparisons.ts";
import { judge } from "../compare/judging.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";

/** Gives the handlers for one client, which has gone once `left` says so. */
export function comparisonHandlers(
  runner: Runner,
): (left: AbortSignal) => Handlers<ComparisonCalls, InstanceId> {
  const comparisons = new Comparisons(runner);
  const { tables } = runner;
  return (left) => ({
    keepValues: (request) => outcomeOf(() => comparisons.keep(request, left)),
    compareAfter: ({ id, run, key }, instance) => comparisons.compareAfter(instance, id, run, key),
    dropValues: (id) => comparisons.drop(id),

    comparison: ({ id }, instance) => outcomeOf(() => comparisons.read(instance, id)),
    compareByKey: (value, instance) =>
      outcomeOf(() => judge(tables, comparisons.pairOf(instance, value))),
    differingRows: ({ kind, offset, limit, ...value }, instance) =>
      outcomeOf(() => {
        const pair = comparisons.pairOf(instance, value);
        return tables.engine.call("differingRows", { ...pair, kind, offset, limit });
      }),
    columnShifts: (value, instance) =>
      outcomeOf(() => tables.engine.call("columnShifts", comparisons.pairOf(instance, value))),
  });
}
