/** Says which of a backfill's runs may start, and which never can. It launches nothing. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { assetsOf, type BackfillPlan } from "../store/backfill-plan.ts";

export class ReadyRuns {
  private readonly plan: BackfillPlan;
  /** The runs that have not started, each with how many runs and stages it still waits for. */
  private readonly waiting = new Map<number, number>();
  private readonly dependents = new Map<number, number[]>();
  private readonly runsOfStage: Map<number, number[]>;
  private readonly unendedInStage: Map<number, number>;
  private readonly blockedStages = new Set<number>();
  /** Latest first, so that the earliest is taken from the end. */
  private readonly ready: number[];

  /** `wanted` are the runs to make, in order. The others have succeeded already. */
  constructor(plan: BackfillPlan, wanted: number[]) {
    this.plan = plan;
    this.runsOfStage = Map.groupBy(wanted, (number) => this.stageOf(number));
    this.unendedInStage = new Map(
      [...this.runsOfStage].map(([stage, runs]) => [stage, runs.length]),
    );
    for (const number of wanted) this.dependents.set(number, []);
    for (const number of wanted) {
      const needs = plan.runs[number]?.needs.filter((need) => this.dependents.has(need)) ?? [];
      const after = plan.stages[this.stageOf(number)]?.after.filter((stage) =>
        this.runsOfStage.has(stage),
      );
      for (const need of needs) this.dependents.get(need)?.push(number);
      this.waiting.set(number, needs.length + (after?.length ?? 0));
    }
    this.ready = wanted.filter((number) => this.waiting.get(number) === 0).reverse();
  }

  /** The earliest run that waits for nothing. */
  take(): number | undefined {
    const number = this.ready.pop();
    if (number !== undefined) this.waiting.delete(number);
    return number;
  }

  /** `spoiled` are the assets that the run did not deliver. Returns the runs that this blocks. */
  end(number: number, spoiled: AssetKey[]): number[] {
    const endings = [{ number, spoiled }];
    const block = (blocked: number): void => {
      const run = this.plan.runs[blocked];
      if (run && this.waiting.delete(blocked))
        endings.push({ number: blocked, spoiled: assetsOf(this.plan, run) });
    };
    for (const ending of endings) this.follow(ending.number, ending.spoiled, block);
    return endings.slice(1).map((ending) => ending.number);
  }

  private follow(ended: number, spoiled: AssetKey[], block: (number: number) => void): void {
    const isHurt = (stage: number): boolean =>
      spoiled.some((asset) => this.plan.stages[stage]?.reads.includes(asset));
    for (const dependent of this.dependents.get(ended) ?? []) {
      if (isHurt(this.stageOf(dependent))) block(dependent);
      else this.release(dependent);
    }

    const stage = this.stageOf(ended);
    const unended = (this.unendedInStage.get(stage) ?? 0) - 1;
    this.unendedInStage.set(stage, unended);
    for (const [later, runs] of this.runsOfStage) {
      if (this.blockedStages.has(later) || !this.plan.stages[later]?.after.includes(stage))
        continue;
      if (isHurt(later)) {
        this.blockedStages.add(later);
        runs.forEach(block);
      } else if (unended === 0) {
        for (const number of runs.toReversed()) this.release(number);
      }
    }
  }

  private release(number: number): void {
    const count = this.waiting.get(number);
    if (count === undefined) return;
    this.waiting.set(number, count - 1);
    if (count > 1) return;
    this.ready.splice(this.ready.findLastIndex((other) => other > number) + 1, 0, number);
  }

  private stageOf(number: number): number {
    return this.plan.runs[number]?.stage ?? 0;
  }
}
