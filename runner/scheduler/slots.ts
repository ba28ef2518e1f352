/** Orders one run's ready steps, and holds them to the run's limits. Pools are in `pools.ts`. */
import type { StepKey } from "../../common/model/run-event.ts";
import { priorityOf, rivalsUnder } from "./limits.ts";
import type { Executor, PlanStep, TagLimit } from "./plan.ts";

interface Ready {
  key: StepKey;
  plan: PlanStep;
  priority: number;
}

export class Slots {
  private readonly queue: Ready[] = [];
  private readonly running = new Map<StepKey, PlanStep>();
  /** Steps whose work is on another machine. Tag limits still count them. */
  private readonly away = new Set<StepKey>();
  private readonly returning = new Map<StepKey, () => void>();
  private readonly limits: Pick<Executor, "maxConcurrent" | "tagLimits">;

  constructor(limits: Pick<Executor, "maxConcurrent" | "tagLimits">) {
    this.limits = limits;
  }

  enqueue(key: StepKey, plan: PlanStep): void {
    const priority = priorityOf(plan.tags);
    const before = this.queue.findLastIndex((ready) => ready.priority >= priority);
    this.queue.splice(before + 1, 0, { key, plan, priority });
  }

  /** Gives a slot to the first step that the limits and `claim` both allow. */
  take(claim: (key: StepKey, plan: PlanStep) => boolean): StepKey | undefined {
    if (this.isFull) return undefined;
    const index = this.queue.findIndex(
      ({ key, plan }) =>
        this.limits.tagLimits.every((limit) => this.hasRoom(limit, plan)) && claim(key, plan),
    );
    const ready = this.queue[index];
    if (!ready) return undefined;
    this.queue.splice(index, 1);
    this.running.set(ready.key, ready.plan);
    return ready.key;
  }

  release(key: StepKey): void {
    for (const steps of [this.running, this.away, this.returning]) steps.delete(key);
    this.readmit();
  }

  vacate(key: StepKey): void {
    this.away.add(key);
    this.readmit();
  }

  /** A step that vacated its slot gets the next free one, ahead of those that have not started. */
  reclaim(key: StepKey, granted: () => void): void {
    this.returning.set(key, granted);
    this.vacate(key);
  }

  private get isFull(): boolean {
    return this.running.size - this.away.size >= this.limits.maxConcurrent;
  }

  private readmit(): void {
    for (const [key, granted] of this.returning) {
      if (this.isFull) return;
      this.returning.delete(key);
      this.away.delete(key);
      granted();
    }
  }

  private hasRoom(limit: TagLimit, step: PlanStep): boolean {
    const rivals = rivalsUnder(limit, step.tags, [...this.running.values()]);
    return !rivals || rivals.length < limit.limit;
  }
}
