/** What is written to the Dagster instance on a run's behalf, and what the instance asks of runs. */
import * as z from "zod/mini";
import type { PythonError } from "../../../common/model/python-error.ts";
import type { RunEvent, StepKey } from "../../../common/model/run-event.ts";
import type { RunId } from "../../../common/model/run.ts";
import { RunLimits } from "../../scheduler/limits.ts";
import { call, type None } from "./call.ts";

const texts = z.array(z.string());
const nothing = z.null();

export const InstanceRules = z.object({
  /** The keys of dagster.yaml, two levels deep. A section that names a class has it for its key. */
  settings: texts,
  limits: RunLimits,
  /** Absent unless run monitoring is enabled. */
  monitoring: z.optional(z.object({ maxRuntimeSeconds: z.number() })),
  retriesRuns: z.boolean(),
  /** Whether the job or the instance has loggers that want the run's own events. */
  hasLoggers: z.boolean(),
});

export const instanceCalls = {
  /** In a worker that holds the plan. From then on, the events that it writes reach the loggers. */
  openLog: call<{ run: RunId }>()(nothing),

  // The clerk, or any other worker.
  watchRun: call<{ run: RunId }>()(nothing),
  startRun: call<{ run: RunId; job: string }>()(nothing),
  recordStep: call<{ run: RunId; job: string; event: RunEvent }>()(nothing),
  /**
   * Says how the run stands, since another tool may have ended it first. `error` is what went wrong
   * outside the steps' own code. Without `retries`, the run is marked as one that will have none.
   */
  endRun: call<{ run: RunId; state: string; error?: PythonError; retries?: boolean }>()(
    z.object({ failed: z.boolean(), willRetry: z.boolean() }),
  ),
  hasRun: call<{ run: RunId }>()(z.boolean()),
  /** What another tool has made of a run that is still going. */
  stopOf: call<{ run: RunId }>()(z.nullable(z.enum(["canceled", "failed"]))),

  /** The instance's limit on runs at a time, if it sets one. */
  runLimit: call<None>()(z.nullable(z.number())),
  runsInProgress: call<None>()(
    z.array(z.object({ id: z.string(), tags: z.record(z.string(), z.string()), pools: texts })),
  ),
  /** Answers with a pool that is full. Asking again keeps the step's place in line. */
  claimSlots: call<{ run: RunId; step: StepKey; pools: string[]; priority: number }>()(
    z.nullable(z.string()),
  ),
  freeSlots: call<{ run: RunId; step: StepKey }>()(nothing),
};
