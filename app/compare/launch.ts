/** Materialize and compare: keeps the old values, launches, and has the runner compare afterwards. */
import type { ComparisonId } from "../../common/model/comparison.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";

export interface CompareRequest {
  runtime: Runtime;
  spec: RunSpec;
  /** With none, each table's is guessed. An empty one compares whole rows. */
  key?: string[];
  /** The launch will run only what is outdated, so no more than that is copied. */
  outdated?: boolean;
}

export interface KeptValues {
  /** The call `comparison` answers with it once the run is over. */
  id: ComparisonId;
  /** To be called once the launch has answered. With no run, it lets the values go. */
  compareAfter: (run: RunId | undefined) => Promise<void>;
}

/** Launch only once this has answered, since the run replaces what it copies. */
export async function keepForComparison(
  calls: RunnerCalls,
  { key, runtime, spec, outdated }: CompareRequest,
): Promise<Outcome<KeptValues>> {
  const planned = outdated
    ? await calls.launchOutdated({ runtime, spec, dryRun: true })
    : undefined;
  if (planned?.ok === false) return planned;
  const only = planned?.value.plan.decisions.flatMap(({ asset, check, action }) =>
    action === "skip" || check !== undefined ? [] : asset,
  );
  const kept = await calls.keepValues({ runtime, spec, only });
  if (!kept.ok) return kept;
  const id = kept.value;
  const compareAfter: KeptValues["compareAfter"] = (run) =>
    run ? calls.compareAfter({ id, run, key }) : calls.dropValues(id);
  return { ok: true, value: { id, compareAfter } };
}
