/** Carries each comparison through: keeps the old values, waits for the run, and compares. */
import { randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import { join } from "node:path";
import { uniqueBy } from "../../common/collections.ts";
import { locationId } from "../../common/model/code-location.ts";
import type { Comparison, ComparisonId, ValueComparison } from "../../common/model/comparison.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import { isOver, type RunId } from "../../common/model/run.ts";
import { copyLimits } from "../../common/model/table-copy.ts";
import type { KeyedValue } from "../../common/protocol/comparisons.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import { outcomeOf, problemOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";
import type { CopyPair } from "../tables/contract.ts";
import type { CopyOf } from "../tables/tables.ts";
import { BuildingCode } from "./building-code.ts";
import { judge } from "./judging.ts";
import { keepValues, lastBuilt, sideBySide, type Kept, type KeptValue } from "./keeping.ts";
import { Records, type ComparisonRecord } from "./records.ts";
import { oneForEachFile } from "./shared-files.ts";

type Judged = ComparisonRecord["copies"][number] & { value: ValueComparison };

interface Pending extends Kept {
  /** That of each run of its code location since the values were kept. One of them is its own. */
  codes: Map<RunId, BuildingCode>;
}

interface UnderWay {
  kept: Pending;
  run: RunId;
  finished: Promise<void>;
}

export class Comparisons {
  private readonly runner: Runner;
  private readonly records: Records;
  private readonly waiting = new Map<ComparisonId, Pending>();
  private readonly underWay = new Map<ComparisonId, UnderWay>();

  constructor(runner: Runner) {
    this.runner = runner;
    this.records = new Records(join(runner.project.dataFolder, "comparisons"));
    runner.launcher.observe((run, { spec, parent }, _, code) => {
      const retried = [...this.underWay.values()].flatMap(({ kept }) =>
        parent && kept.codes.has(parent.run) ? kept : [],
      );
      for (const kept of [...this.waiting.values(), ...retried]) {
        if (locationId(spec.location) !== locationId(kept.site.location)) continue;
        const building = new BuildingCode(runner.project, kept.site, run, code);
        kept.codes.set(run.journal.summary.id, building);
        if (retried.includes(kept)) building.freeze();
      }
    });
  }

  /** If the client leaves before it has named its run, the copying stops and the values are let go. */
  async keep(request: Parameters<typeof keepValues>[1], left: AbortSignal): Promise<ComparisonId> {
    const id = randomUUID() as ComparisonId;
    this.waiting.set(id, { ...(await keepValues(this.runner, request, left)), codes: new Map() });
    addAbortListener(left, () => this.drop(id));
    return id;
  }

  drop(id: ComparisonId): void {
    for (const { release } of this.waiting.get(id)?.values ?? []) release();
    this.waiting.delete(id);
  }

  /** It goes on if the client leaves, as the run does. */
  compareAfter(instance: InstanceId, id: ComparisonId, run: RunId, key?: string[]): void {
    const kept = this.waiting.get(id);
    if (!kept) throw refusal("no-comparison", { hours: copyLimits.ageHours });
    this.waiting.delete(id);
    kept.codes.get(run)?.freeze();
    const release = this.runner.lifetime.hold();
    const finishing = async (): Promise<void> => {
      const ended = await this.endOf(kept, run);
      const all = await this.runner.tables.copying(kept.site, (copyOf) =>
        Promise.all(
          oneForEachFile(kept).map(async (value) => {
            const judged = await sideBySide(() => this.compare(kept, copyOf, value, key));
            if (value.isWhole) delete judged.value.partition;
            return judged;
          }),
        ),
      );
      const judged = uniqueBy(all, ({ value }) => JSON.stringify([value.asset, value.partition]));
      const values = judged.map(({ value }) => value);
      this.records.add({
        instance,
        comparison: { id, spec: kept.spec, at: Date.now(), run: ended, values },
        copies: judged.map(({ before, after }) => ({ before, after })),
      });
    };
    const finished = finishing().finally(() => {
      for (const value of kept.values) value.release();
      for (const code of kept.codes.values()) code.release();
      this.underWay.delete(id);
      release();
    });
    this.underWay.set(id, { kept, run, finished });
    finished.catch(console.error);
  }

  async read(instance: InstanceId, id?: ComparisonId): Promise<Comparison> {
    const awaited = id
      ? [this.underWay.get(id)]
      : [...this.underWay.values()].filter(this.isNearlyMade);
    for (const each of awaited) await each?.finished;
    const record = this.recordOf(instance, id);
    const values = record.comparison.values.map(async (value, place) => {
      if (value.kind !== "text") return value;
      const again = await outcomeOf(() => judge(this.runner.tables, this.copiesOf(record, place)));
      const { asset, partition } = value;
      if (again.ok) return { ...again.value, partition };
      return {
        asset,
        partition,
        kind: "not-compared",
        reason: describeProblem(again.problem),
      } as const;
    });
    return { ...record.comparison, values: await Promise.all(values) };
  }

  pairOf(instance: InstanceId, { id, place, key }: KeyedValue): CopyPair {
    return { ...this.copiesOf(this.recordOf(instance, id), place), key };
  }

  /** Whoever asks for the latest then means this one, as after a Ctrl-C. */
  private readonly isNearlyMade = ({ kept, run }: UnderWay): boolean => {
    const state = this.runner.launcher.live(kept.history, run)?.journal.summary.state;
    return state === undefined || state === "canceling" || isOver(state);
  };

  private recordOf(instance: InstanceId, id?: ComparisonId): ComparisonRecord {
    const record = this.records.find(instance, id);
    if (!record) throw refusal("no-comparison", { hours: copyLimits.ageHours });
    return record;
  }

  private copiesOf(record: ComparisonRecord, place: number): CopyPair {
    const { copies } = this.runner.tables;
    const { before, after = "" } = record.copies[place] ?? {};
    try {
      return {
        before: before === undefined ? undefined : copies.use(before),
        after: copies.use(after),
      };
    } catch {
      throw refusal("compared-copy-gone");
    }
  }

  private async endOf(kept: Kept, id: RunId): Promise<Comparison["run"]> {
    const { launcher } = this.runner;
    await launcher.live(kept.history, id)?.over;
    const retry = await launcher.retryOf(kept.history, id);
    if (retry) return this.endOf(kept, retry);
    return { id, state: launcher.details(kept.history, id)?.summary.state ?? "failed" };
  }

  private async compare(
    { history, codes }: Pending,
    copyOf: CopyOf,
    kept: KeptValue,
    key?: string[],
  ): Promise<Judged> {
    const { tables } = this.runner;
    const { asset, partition, old } = kept;
    const notCompared = (reason: string): Judged => ({
      value: { asset, partition, kind: "not-compared", reason },
    });
    const built = lastBuilt(history, kept);
    if (built?.at === kept.builtAt) return { value: { asset, partition, kind: "not-built" } };
    if (!old.ok) return notCompared(`The old value was not kept. ${describeProblem(old.problem)}`);
    // Another run may have built it once more since. Its code is at best that of this one.
    const code = (built?.run && codes.get(built.run)) ?? [...codes.values()].at(-1);
    try {
      const after = await copyOf(kept, code?.of(asset));
      // This counts as a look, so it is not the first to go once its hold ends.
      const before = old.value && tables.copies.use(old.value.id);
      const release = tables.copies.hold(after.id);
      const value = await judge(tables, { before, after, key }).finally(release);
      return { value, before: before?.id, after: after.id };
    } catch (error) {
      return notCompared(describeProblem(problemOf(error)));
    } finally {
      kept.release();
    }
  }
}
