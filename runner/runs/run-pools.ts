/** A run's places in pools: first among this runner's steps, and then in the Dagster instance. */
import { setTimeout as sleep } from "node:timers/promises";
import type { StepKey } from "../../common/model/run-event.ts";
import type { Plan } from "../python/contract/runs.ts";
import { priorityOf } from "../scheduler/limits.ts";
import type { PlanStep } from "../scheduler/plan.ts";
import type { Pools } from "../scheduler/pools.ts";
import type { DagsterRun } from "./dagster-run.ts";
import type { Journal } from "./journal.ts";

// Another tool's step ends without a word to us.
const pollMs = 500;

interface Parts {
  journal: Journal;
  dagsterRun: DagsterRun;
  plan: Plan;
  pools: Pools;
}

export class RunPools {
  private readonly parts: Parts;
  private readonly canceled: AbortSignal;

  constructor(parts: Parts, canceled: AbortSignal) {
    this.parts = parts;
    this.canceled = canceled;
  }

  /** Returns how to give the places back. If a pool is full, `retry` is called once one is free. */
  claimHere(steps: PlanStep[], key: StepKey, retry: () => void): (() => void) | undefined {
    const limits = this.limitsOf(steps);
    const release = this.parts.pools.claim(Object.fromEntries(limits), retry);
    if (!release) this.showWait(key, limits.map(([name]) => name).join(", "));
    return release;
  }

  /** Waits for the places, calling `onWait` if it has to. False if the run is canceled meanwhile. */
  async claimInInstance(steps: PlanStep[], key: StepKey, onWait?: () => void): Promise<boolean> {
    const { dagsterRun, journal } = this.parts;
    const pools = this.limitsOf(steps)
      .map(([name]) => name)
      .sort();
    const priority = priorityOf(journal.run.tags) + priorityOf(journal.scheduler.planOf(key).tags);
    while (pools.length > 0 && !this.canceled.aborted) {
      const full = await dagsterRun.claimSlots(key, pools, priority);
      if (full === undefined) break;
      onWait?.();
      this.showWait(key, full);
      await sleep(pollMs);
    }
    return !this.canceled.aborted;
  }

  async freeInInstance(step: PlanStep, key: StepKey): Promise<void> {
    if (this.limitsOf([step]).length > 0) await this.parts.dagsterRun.freeSlots(key);
  }

  private limitsOf(steps: PlanStep[]): [string, number][] {
    const used = new Set(steps.map(({ pool }) => pool));
    return Object.entries(this.parts.plan.pools).filter(([pool]) => used.has(pool));
  }

  private showWait(step: StepKey, pool: string): void {
    const { journal } = this.parts;
    if (journal.scheduler.stepOf(step).wait) return;
    journal.record([{ type: "waiting", step, wait: { on: "pool", pool } }]);
  }
}
