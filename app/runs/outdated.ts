/** Runs only what is missing or outdated, and reports what became of each asset. */
import {
  describeWhy,
  settledDecisions,
  subjectOf,
  subjectsOf,
  type Decision,
  type RerunPlan,
  type Subject,
} from "../../common/model/rerun.ts";
import type { RunDetails, RunId, RunState } from "../../common/model/run.ts";
import type { StepState } from "../../common/model/step.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { RunCalls } from "../../common/protocol/runner.ts";

export interface AssetReport extends Subject {
  /** These three are absent for a plain run. */
  action?: Decision["action"];
  reason?: Decision["why"]["reason"];
  explanation?: string;
  /** That of its step, if it had one. */
  state?: StepState;
}

export interface RunReport {
  /** Null for a dry run, and where there was nothing to do. */
  run: RunId | null;
  state: RunState | "planned" | "up-to-date";
  partition?: string;
  assets: AssetReport[];
  notices: string[];
}

/** Answers once the run exists. With `dryRun`, or with nothing to do, there is only the plan. */
export async function materializeOutdated(
  calls: Pick<RunCalls, "launchOutdated">,
  request: Parameters<RunCalls["launchOutdated"]>[0],
): Promise<{ plan: RerunPlan; run?: RunId }> {
  return valueOf(await calls.launchOutdated(request));
}

export function planReport({ decisions, partition, notices }: RerunPlan): RunReport {
  const state = decisions.some(({ action }) => action === "run") ? "planned" : "up-to-date";
  return { run: null, state, partition, assets: decisions.map(explained), notices };
}

/** For a run and its retries, in order. Undefined if there is none. */
export function runReport(runs: RunDetails[]): RunReport | undefined {
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return undefined;
  const [{ rerun: plan, notices }, { summary }] = [first, last];
  const steps = runs.flatMap((run) => run.steps);
  const states = new Map(
    steps.flatMap((step) => subjectsOf(step).map((it) => [subjectOf(it), step.state] as const)),
  );
  const assets: AssetReport[] = plan
    ? settledDecisions(plan, steps).map(explained)
    : first.steps.flatMap((step) => step.assets.map((asset) => ({ asset })));
  return {
    run: summary.id,
    state: summary.state,
    partition: summary.partition,
    assets: assets.map((each) => ({ ...each, state: states.get(subjectOf(each)) })),
    notices,
  };
}

function explained(decision: Decision): AssetReport {
  const { asset, check, action, why } = decision;
  return { asset, check, action, reason: why.reason, explanation: describeWhy(decision) };
}
