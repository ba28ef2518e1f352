/** Counts a simulation's ticks, and refuses it as soon as it is plain that there are too many. */
import { counted } from "../../common/model/counted.ts";
import { maxSimulatedTicks } from "../../common/model/simulation.ts";
import { refusal } from "../../common/protocol/problem-error.ts";

export interface Span {
  from: number;
  until: number;
}

/** No more of a trigger's times are worth computing. */
export const maxTimes = maxSimulatedTicks + 1;

// So many scheduled times show how many ticks of sensors each one brings about.
const scheduledSample = 30;
const limit = counted(maxSimulatedTicks, "tick");

/** How many there are in the span, judging by their pace if the list was cut off. */
export function countOver({ from, until }: Span, times: number[]): number {
  if (times.length < maxTimes) return times.length;
  return (times.length * (until - from)) / ((times.at(-1) ?? until) - (times[0] ?? from));
}

export class TickBudget {
  spent = 0;
  private readonly span: Span;
  private readonly shares = new Map<string, number>();

  private readonly scheduled = { count: 0, spentBefore: 0 };

  constructor(span: Span) {
    this.span = span;
  }

  /** Before the first tick, for those that the calendar shows. */
  foresee(shares: [trigger: string, ticks: number][]): void {
    const total = shares.reduce((sum, [, ticks]) => sum + ticks, 0);
    if (total > maxSimulatedTicks) this.refuse(shares, this.reachAt(total));
  }

  /** For an asset that is asked for again and again, which will take `ticks` more. */
  foreseeRepeats(asset: string, ticks: number): void {
    const total = this.spent + ticks;
    if (total <= maxSimulatedTicks) return;
    throw refusal("endless-condition", { limit, asset, hours: inHours(this.reachAt(total)) });
  }

  /** Comes before each tick of a schedule. `left` is how many all schedules have to go. */
  foreseeScheduled(left: number): void {
    const { scheduled, spent } = this;
    if (scheduled.count === 0) scheduled.spentBefore = spent;
    if (scheduled.count++ < scheduledSample) return;
    const total = spent + (left * (spent - scheduled.spentBefore)) / (scheduled.count - 1);
    if (total > maxSimulatedTicks) this.refuse([...this.shares], this.reachAt(total));
  }

  spend(trigger: string, at: number): void {
    this.shares.set(trigger, (this.shares.get(trigger) ?? 0) + 1);
    if (++this.spent > maxSimulatedTicks) this.refuse([...this.shares], at - this.span.from);
  }

  /** How far the limit lasts, if the whole span takes so many. */
  private reachAt(total: number): number {
    return ((this.span.until - this.span.from) * maxSimulatedTicks) / total;
  }

  private refuse(shares: [string, number][], reachMs: number): never {
    const [name] = shares.reduce((most, each) => (each[1] > most[1] ? each : most));
    throw refusal("too-many-ticks", { limit, name, hours: inHours(reachMs) });
  }
}

function inHours(ms: number): string {
  return counted(Math.max(1, Math.floor(ms / 3_600_000)), "hour");
}
