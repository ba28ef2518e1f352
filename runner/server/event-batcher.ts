/**
 * Holds one client's events until it is ready for them, keeping only the latest on each subject.
 * A client reads one message in each turn of its event loop, so a busy window that got a message
 * for each event would fall ever further behind a backfill, and its calls' answers with it.
 */
import { locationId } from "../../common/model/code-location.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import { isOver } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import type { RunnerEvent } from "../../common/protocol/runner.ts";

// A run makes progress with every line that it prints, which is faster than anyone can draw.
const progressPauseMs = 50;

export class EventBatcher {
  private readonly send: (batch: RunnerEvent[]) => void;
  private readonly held = new Map<string, { event: RunnerEvent; steps: Map<StepKey, Step> }>();
  private isUrgent = false;
  private isAwaitingReceipt = false;
  private pause?: NodeJS.Timeout;

  constructor(send: (batch: RunnerEvent[]) => void) {
    this.send = send;
  }

  post(event: RunnerEvent): void {
    const subject = `${event.instance} ${event.name} ${subjectOf(event)}`;
    const steps = this.held.get(subject)?.steps ?? new Map<StepKey, Step>();
    if (event.name === "onRunChanged")
      for (const step of event.value.steps) steps.set(step.key, step);
    // It goes to the back, so that a backfill's end still follows that of its last run.
    this.held.delete(subject);
    this.held.set(subject, { event, steps });
    this.isUrgent ||= !isProgress(event);
    // Events that come together leave together.
    queueMicrotask(() => this.flush());
  }

  /** The client has dealt with the last batch. */
  confirm(): void {
    this.isAwaitingReceipt = false;
    this.flush();
  }

  private flush(): void {
    if (this.held.size === 0 || this.isAwaitingReceipt || (this.pause && !this.isUrgent)) return;
    const batch = [...this.held.values()].map(({ event, steps }): RunnerEvent => {
      if (event.name !== "onRunChanged") return event;
      // The run goes on changing its summary while the batch waits to be written.
      const summary = structuredClone(event.value.summary);
      return { ...event, value: { summary, steps: [...steps.values()] } };
    });
    this.held.clear();
    this.isUrgent = false;
    this.isAwaitingReceipt = true;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.flush();
    }, progressPauseMs);
    this.send(batch);
  }
}

function subjectOf({ name, value }: RunnerEvent): string {
  if (name === "onRunChanged") return value.summary.id;
  if (name === "onBackfillChanged") return value.id;
  return value && "location" in value ? locationId(value.location) : "";
}

function isProgress({ name, value }: RunnerEvent): boolean {
  return name === "onAssetsChanged" || (name === "onRunChanged" && !isOver(value.summary.state));
}
