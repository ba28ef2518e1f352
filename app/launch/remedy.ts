/** The way out of a refused request. A front end offers it as a button, or names a flag. */
import type { Problem } from "../../common/protocol/problem.ts";
import type { RefusalCode } from "../../common/protocol/refusals.ts";

export type Remedy =
  | "choose-python"
  | "choose-location"
  | "choose-partition"
  | "add-partition"
  | "backfill"
  | "fill-in-config"
  | "correct-config"
  | "run-whole";

const remedies: Partial<Record<RefusalCode, Remedy>> = {
  "partition-needed": "choose-partition",
  "unknown-partition": "choose-partition",
  "partition-in-no-set": "choose-partition",
  "not-partitioned": "choose-partition",
  "no-dynamic-partitions": "add-partition",
  "mixed-partitions": "backfill",
  "range-needs-backfill": "backfill",
  "pipeline-range": "backfill",
  "config-for-unknown-op": "correct-config",
  "no-step-left": "run-whole",
  "outputs-in-memory": "run-whole",
  "defined-in-several": "choose-location",
  "several-histories": "choose-location",
};

export function remedyFor(problem: Problem): Remedy | undefined {
  switch (problem.kind) {
    case "python-missing":
    case "dagster-missing":
    case "dagster-unsupported":
      return "choose-python";
    case "bad-config":
      return problem.errors.some(({ missing }) => missing) ? "fill-in-config" : "correct-config";
    case "refused":
      return remedies[problem.code];
    default:
      return undefined;
  }
}
