/** A step has one state, and `applyEvent` is the only place that changes it. */
import type { AssetKey } from "./asset-key.ts";
import type { CheckKey } from "./graph.ts";
import type { PythonError } from "./python-error.ts";
import { partToRun, type Decision } from "./rerun.ts";
import type { Progress, RunEvent, StepKey, ThreadStack, Wait } from "./run-event.ts";

export type StepState =
  /** For an upstream step, or for the delay before a retry. */
  | "waiting"
  /** For a free slot. */
  | "queued"
  | "running"
  | "succeeded"
  | "failed"
  /** An input was never emitted, or its assets turned out to be up to date. */
  | "skipped"
  /** An upstream step failed. */
  | "abandoned"
  | "canceled";

export interface Step {
  key: StepKey;
  state: StepState;
  assets: AssetKey[];
  checks: CheckKey[];
  needs: StepKey[];
  retries: number;
  /** The latest attempt: start-up lasts from `launchedAt` to `startedAt`, and work to `endedAt`. */
  launchedAt?: number;
  startedAt?: number;
  endedAt?: number;
  wait?: Wait;
  /** Set for as long as the process outlives the step's result. */
  stall?: ThreadStack[];
  progress?: Progress;
  error?: PythonError;
  blockedBy?: StepKey;
  /** It is to run only if its inputs change, and so far they have not. */
  isConditional?: boolean;
  decisions?: Decision[];
}

export function isFinished(state: StepState): boolean {
  return state !== "waiting" && state !== "queued" && state !== "running";
}

/** A step key runs the parts of a name together, so a step for one asset or check takes its name. */
export function stepName({ key, assets, checks }: Pick<Step, "key" | "assets" | "checks">): string {
  const isOpOfGraph = /[.[]/.test(key);
  const [only, ...others] = assets.length > 0 ? assets : checks.map(({ name }) => name);
  return only === undefined || others.length > 0 || isOpOfGraph ? key : only;
}

/** The op that a step runs. The steps that are mapped from one op differ in their `[key]`. */
export function opName(step: string): string {
  return step.replace(/\[.*\]$/, "");
}

/** Returns the same object if the event changes nothing. */
export function applyEvent(step: Step | undefined, event: RunEvent, at: number): Step | undefined {
  if (event.type === "planned") {
    const { step: key, assets, checks, needs, isConditional } = event;
    return {
      key,
      state: "waiting",
      assets,
      checks,
      needs,
      retries: 0,
      ...(isConditional && { isConditional }),
    };
  }
  if (step && event.type === "stalled") return { ...step, stall: event.threads };
  if (step?.stall && event.type === "exited") return { ...step, stall: undefined };
  if (step === undefined || isFinished(step.state)) return step;

  const ended = { ...step, wait: undefined, endedAt: at };
  switch (event.type) {
    case "queued":
      return { ...step, state: "queued" };
    case "decided": {
      const { runs, decisions } = event;
      if (!runs) return { ...step, decisions };
      return { ...step, ...partToRun(step, decisions), decisions, isConditional: undefined };
    }
    case "launched": {
      const fresh = {
        wait: undefined,
        progress: undefined,
        startedAt: undefined,
        endedAt: undefined,
      };
      return { ...step, ...fresh, state: "running", launchedAt: at };
    }
    case "started":
      return { ...step, state: "running", startedAt: at, endedAt: undefined };
    case "waiting":
      return { ...step, wait: event.wait };
    case "progressed": {
      const { fraction = step.progress?.fraction, message = step.progress?.message } = event;
      const metadata = { ...step.progress?.metadata, ...event.metadata };
      return { ...step, progress: { fraction, message, metadata } };
    }
    case "retrying":
      return { ...ended, state: "waiting", retries: step.retries + 1, error: event.error };
    case "succeeded":
      return { ...ended, state: "succeeded", error: undefined };
    case "failed":
      return { ...ended, state: "failed", error: event.error };
    case "abandoned":
      return { ...ended, state: "abandoned", blockedBy: event.blockedBy };
    case "skipped":
    case "canceled":
      return { ...ended, state: event.type };
    default:
      return step;
  }
}

/** The op or graph at the top of the job that a step belongs to. */
export function topOp(step: string): string {
  return step.split(/[.[]/, 1)[0] ?? step;
}
