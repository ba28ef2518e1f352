import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";
import type { Code } from "./asset-table.ts";

/** What one batch of a run's events changed. */
export interface Change {
  at: number;
  events: RunEvent[];
  /** The steps whose state the events changed, and every step of the run. */
  changed: Step[];
  steps: ReadonlyMap<StepKey, Step>;
  codeOf?(step: StepKey): Code | undefined;
}
