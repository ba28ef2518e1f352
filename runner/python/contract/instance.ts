/** What is written to the Dagster instance on a run's behalf, and what the instance asks of runs. */
import * as z from "zod/mini";
import { PythonError } from "../../../common/model/python-error.ts";
import type { RunEvent } from "../../../common/model/run-event.ts";
import { RunLimits } from "../../scheduler/limits.ts";
import { call, nothing, objectOf, run, step, text, textMap, texts } from "./call.ts";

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

/** The events of a run that are the orchestrator's to write. */
export const recordingCalls = {
  startRun: call({ run, job: text }, nothing),
  recordStep: call({ run, job: text, event: objectOf<RunEvent>() }, nothing),
  /**
   * Says how the run stands, since another tool may have ended it first. `error` is what went wrong
   * outside the steps' own code. Without `retries`, the run is marked as one that will have none.
   */
  endRun: call(
    { run, state: text, error: z.optional(PythonError), retries: z.optional(z.boolean()) },
    z.object({ failed: z.boolean(), willRetry: z.boolean() }),
  ),
};

export const instanceCalls = {
  /** The run is then closed in the instance even if the runner is killed. */
  watchRun: call({ run }, nothing),
  hasRun: call({ run }, z.boolean()),
  /** What another tool has made of a run that is still going. */
  stopOf: call({ run }, z.nullable(z.enum(["canceled", "failed"]))),

  /** The instance's limit on runs at a time, if it sets one. */
  runLimit: call({}, z.nullable(z.number())),
  runsInProgress: call({}, z.array(z.object({ id: text, tags: textMap, pools: texts }))),
  /** Returns a pool that is full. Calling again keeps the step's place in line. */
  claimSlots: call({ run, step, pools: texts, priority: z.number() }, z.nullable(text)),
  freeSlots: call({ run, step }, nothing),

  /** Those that are set, in the shell or in `.env`. */
  variables: call({ names: texts }, textMap),
};
