import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";

/** Tells what a run's materializations are built from. */
export interface BuildSources {
  /** Is given each step whose state has changed. */
  noteStep(step: Step): void;
  sourceOf(asset: AssetKey, step: StepKey): { readAt?: number; basis: number };
  /** Before the run's end is announced, since an edit may follow that at once. */
  check(): void;
}

/** What one batch of a run's events changed. */
export interface Change {
  at: number;
  events: RunEvent[];
  /** The steps whose state the events changed, and every step of the run. */
  changed: Step[];
  steps: ReadonlyMap<StepKey, Step>;
  sources?: BuildSources;
}
