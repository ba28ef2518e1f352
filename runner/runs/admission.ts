/** Starts runs in order, as the instance's limits allow. Every tool's runs count against those. */
import pLimit from "p-limit";
import { backfillTag } from "../../common/model/backfill.ts";
import type { Wait } from "../../common/model/run-event.ts";
import type { WarmPython } from "../python/warm-python.ts";
import { limitReached, priorityOf, type Contender, type RunLimits } from "../scheduler/limits.ts";

export interface Applicant {
  run: Contender;
  limits: RunLimits;
  python: WarmPython;
  canceled: AbortSignal;
  /** Marks the run as started in the instance, from when on it counts. */
  start(): Promise<void>;
  show(wait: Wait): void;
}

type Waiting = Applicant & { settle(outcome?: Promise<void>): void };

// Another tool's run ends without a word to us.
const pollMs = 1_000;

export class Admission {
  private readonly waiting = new Set<Waiting>();
  /** Rounds take turns, so that nothing comes between counting the runs and starting one. */
  private readonly oneAtATime = pLimit(1);
  private timer?: NodeJS.Timeout;

  /** Settles once the run has started, or is canceled. */
  admit(applicant: Applicant): Promise<void> {
    return new Promise((settle) => {
      this.waiting.add({ ...applicant, settle });
      applicant.canceled.addEventListener("abort", this.review);
      this.review();
    });
  }

  readonly review = (): void => {
    clearTimeout(this.timer);
    if (this.waiting.size === 0) return;
    this.timer = setTimeout(() => void this.oneAtATime(this.review), pollMs);
    void this.oneAtATime(() => this.round());
  };

  private async round(): Promise<void> {
    const running = new Map<string, Promise<Contender[]>>();
    const byPriority = [...this.waiting].sort(
      (a, b) => priorityOf(b.run.tags) - priorityOf(a.run.tags),
    );
    for (const each of byPriority) {
      const { instance } = each.python;
      const others = running.get(instance) ?? runsInProgress(each.python);
      running.set(instance, others);
      const attempt = this.tryToStart(each, others);
      if (await attempt.catch(() => true)) {
        this.waiting.delete(each);
        each.settle(attempt.then(() => undefined));
      }
    }
  }

  /** Returns whether its wait is over. */
  private async tryToStart(
    applicant: Applicant,
    inProgress: Promise<Contender[]>,
  ): Promise<boolean> {
    const running = await inProgress;
    if (applicant.canceled.aborted) return true;
    const reached = limitReached(applicant.limits, applicant.run, running);
    if (reached) {
      applicant.show({ on: "runs", ...reached });
      return false;
    }
    await applicant.start();
    running.push(applicant.run);
    return true;
  }
}

/** A limit on Dagster's backfill tag is meant for our backfills too. */
export function contender(run: Contender): Contender {
  const backfill = run.tags[backfillTag];
  return backfill ? { ...run, tags: { "dagster/backfill": backfill, ...run.tags } } : run;
}

async function runsInProgress(python: WarmPython): Promise<Contender[]> {
  return (await (await python.clerk.get()).call("runsInProgress", {})).map(contender);
}
