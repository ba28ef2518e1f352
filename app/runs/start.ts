/** Launches all that a spec selects, or only what is outdated. */
import type { RerunPlan } from "../../common/model/rerun.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { RunCalls } from "../../common/protocol/runner.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { materializeOutdated } from "./outdated.ts";

export interface Started {
  run?: RunId;
  plan?: RerunPlan;
}

export async function startRun(
  calls: RunCalls,
  request: { runtime: Runtime; spec: RunSpec; requestedAt: number },
  { outdated, dryRun }: { outdated?: boolean; dryRun?: boolean },
): Promise<Started> {
  if (outdated) return materializeOutdated(calls, { ...request, dryRun });
  return { run: valueOf(await calls.launch(request)) };
}
