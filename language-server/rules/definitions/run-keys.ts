/** Sensors whose run key never changes. */
import { groupBy } from "../../../common/collections.ts";
import { syntaxAt } from "../../analysis/config/values.ts";
import { argumentOf, given, stringOf } from "../../analysis/evaluator/read.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";
import { requestsOf } from "../core/requests.ts";

export function constantRunKeys(context: LocationContext): Finding[] {
  const bySensor = groupBy(
    requestsOf(context).filter(({ instigator }) => instigator.kind === "sensor"),
    ({ instigator }) => instigator,
  );
  return [...bySensor.values()].flatMap((requests) =>
    [...groupBy(requests, ({ call }) => call.at).values()].flatMap(([request, ...repeats]) => {
      if (!request) return [];
      const isFixed = (name: string, position?: number): boolean => {
        const texts = [request, ...repeats].map(({ call }) =>
          stringOf(given(call, name, position)),
        );
        return texts[0] !== undefined && new Set(texts).size === 1;
      };
      // One run for each of some fixed keys, or for one partition, may well be what is wanted.
      if (!isFixed("run_key", 0) || isFixed("partition_key")) return [];
      const key = argumentOf(request.call, "run_key", 0);
      // A key that was computed, as from the files in a folder, may be another at the next tick.
      if (key?.value.kind !== "str" || syntaxAt(key.value.at) !== "str") return [];
      const message = `A sensor never launches two runs with one key, so with \`${key.value.value}\` it launches only its first. Make the key from what changed, or leave it out.`;
      return finding("constant-run-key", key.at, message);
    }),
  );
}
