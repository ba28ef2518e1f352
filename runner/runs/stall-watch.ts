/** Notices a process that has given its result and does not end, and finds out where it stands. */
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { Worker } from "../python/worker.ts";

type Stalled = Extract<RunEvent, { type: "stalled" }>;

// Hooks and teardown come after the result too, and seldom take this long.
const patienceMs = 5_000;
const stackTimeoutMs = 2_000;

export class StallWatch {
  private readonly worker: Worker;
  private readonly record: (event: Stalled) => void;
  private timer?: NodeJS.Timeout;

  constructor(worker: Worker, record: (event: Stalled) => void) {
    this.worker = worker;
    this.record = record;
  }

  begin(step: StepKey): void {
    this.timer ??= setTimeout(() => {
      this.worker.reportStall(step);
      this.timer = setTimeout(() => {
        this.record({ type: "stalled", step, threads: [] });
        this.worker.printStacks();
      }, stackTimeoutMs);
    }, patienceMs);
  }

  found(event: Stalled): void {
    this.end();
    this.record(event);
  }

  end(): void {
    clearTimeout(this.timer);
  }
}
