/** In a run of what is outdated, settles whether each step that may be up to date is to run. */
import { groupBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { checkId } from "../../common/model/code-key.ts";
import type { Asset } from "../../common/model/graph.ts";
import {
  subjectOf,
  subjectsOf,
  type Decision,
  type Part,
  type Subject,
  type RerunPlan,
  type Why,
} from "../../common/model/rerun.ts";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import { keysOf } from "../../common/model/run.ts";
import { isFinished, topOp, type Step } from "../../common/model/step.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import { isTemplate, type PlanStep } from "../scheduler/plan.ts";
import { Judge } from "../status/judge.ts";
import type { History } from "../store/history.ts";
import type { Prepared } from "./prepare.ts";

/** By `checkId`: the assets that a check reads besides its own. */
export type CheckInputs = ReadonlyMap<string, AssetKey[]>;

export interface Outdating {
  plan: RerunPlan;
  /** For each asset and check of the run, by subject. */
  decisions: ReadonlyMap<string, Decision>;
  assets: ReadonlyMap<AssetKey, Asset>;
  /** Those whose op can build some of its assets without the others. */
  divisible: ReadonlySet<AssetKey>;
  checkInputs: CheckInputs;
}

/** An op, or a graph with all its ops. It is decided as one. */
interface Unit extends Part {
  steps: PlanStep[];
  canShrink: boolean;
  /** By subject, once it is decided. */
  verdicts?: Map<string, Decision>;
}

type Steps = ReadonlyMap<StepKey, Step>;

export class Gate {
  /** The plan's steps, with those marked that wait for a verdict. */
  readonly steps: PlanStep[];
  private readonly history: History;
  private readonly outdating: Outdating;
  private readonly partitions: string[];
  private readonly whole: boolean;
  /** Only those that wait for a verdict, by op. */
  private readonly units = new Map<string, Unit>();
  private readonly stepOf: Map<AssetKey, PlanStep>;

  constructor(history: History, outdating: Outdating, { plan, whole, spec }: Prepared) {
    this.history = history;
    this.outdating = outdating;
    this.whole = whole;
    this.partitions = keysOf(spec.partition);
    this.stepOf = new Map(plan.steps.flatMap((step) => step.assets.map((key) => [key, step])));

    for (const [op, steps] of groupBy(plan.steps, ({ key }) => topOp(key))) {
      const assets = steps.flatMap((step) => step.assets);
      const checks = steps.flatMap((step) => step.checks);
      const canShrink =
        !whole &&
        !plan.executor.remote &&
        steps.length === 1 &&
        assets.length > 0 &&
        assets.every((key) => outdating.divisible.has(key));
      const actions = subjectsOf({ assets, checks }).map((it) => this.forecastOf(it)?.action);
      // In one process, Dagster would take an output that never fired for a reason to skip.
      const fansOut = whole && steps.some(({ outputs }) => outputs.some((it) => it.dynamic));
      const isOpen = canShrink ? actions.includes("maybe") : actions.every((it) => it === "maybe");
      if (isOpen && actions.length > 0 && !fansOut)
        this.units.set(op, { steps, assets, checks, canShrink });
    }
    this.steps = plan.steps.map((step) => this.marked(step));
  }

  /**
   * For a step that is ready. Where each has a process, all the steps of its graph are settled with
   * it. They come last first, so that none is readied by the skipping of another.
   */
  decide(key: StepKey, steps: Steps): { runs: boolean; events: RunEvent[] } {
    const unit = this.units.get(topOp(key));
    if (!unit) return { runs: true, events: [] };
    const isNew = !unit.verdicts;
    const verdicts = (unit.verdicts ??= this.judge(unit, steps));
    const runs = [...verdicts.values()].some(({ action }) => action === "run");
    const settled = this.whole
      ? unit.steps.filter((step) => step.key === key)
      : unit.steps.filter((step) => isNew && !isTemplate(step.key)).toReversed();
    const isSkipped = (asset?: AssetKey): boolean =>
      asset !== undefined && verdicts.get(asset)?.action === "skip";
    const decided = settled.map((step): RunEvent => {
      const decisions = subjectsOf(step).flatMap((it) => verdicts.get(subjectOf(it)) ?? []);
      const kept = step.outputs.filter((it) => !it.dynamic && (!runs || isSkipped(it.asset)));
      return { type: "decided", step: step.key, runs, decisions, kept: kept.map((it) => it.name) };
    });
    const skips = runs || this.whole ? [] : settled;
    const skipped = skips.map((step): RunEvent => ({ type: "skipped", step: step.key }));
    return { runs, events: [...decided, ...skipped] };
  }

  /** For the process of one step, or else of them all. */
  instructionsFor(step?: Step): { conditional: StepKey[]; only?: Part } {
    if (!step) return { conditional: this.conditional };
    const { key, assets, checks, decisions = [], retries } = step;
    const isShrunk = decisions.some(({ action }) => action === "skip");
    const isUnannounced = decisions.length > 0 && retries === 0;
    return {
      conditional: isUnannounced ? [key] : [],
      only: isShrunk ? { assets, checks } : undefined,
    };
  }

  get conditional(): StepKey[] {
    return this.steps.filter((step) => step.isConditional).map(({ key }) => key);
  }

  /** A graph's first op may be ready before the graph's other inputs are. */
  private marked(step: PlanStep): PlanStep {
    const unit = this.units.get(topOp(step.key));
    if (!unit) return step;
    // Other assets may lie between two of one graph, and would then wait for it as it does for them.
    const [only, ...others] = unit.steps.length > 1 && !this.whole ? unit.assets : [];
    const parents = only && others.length === 0 ? this.parentsOf(only) : [];
    const after = parents.flatMap((parent) => this.stepOf.get(parent)?.key ?? []);
    return { ...step, after: [...step.after, ...after], isConditional: true };
  }

  private judge(unit: Unit, steps: Steps): Map<string, Decision> {
    const verdicts = new Map<string, Decision>();
    const own = new Set(unit.assets);
    const isRebuilt = (asset: AssetKey): boolean => {
      if (own.has(asset)) return verdicts.get(asset)?.action === "run";
      const planned = this.stepOf.get(asset);
      const step = planned && steps.get(planned.key);
      return step !== undefined && step.state !== "skipped" && step.assets.includes(asset);
    };
    const isPending = (asset: AssetKey): boolean => {
      const planned = this.stepOf.get(asset);
      const step = planned && steps.get(planned.key);
      return own.has(asset) ? isRebuilt(asset) : step !== undefined && !isFinished(step.state);
    };
    const settle = (subject: Subject, why: () => Why | undefined): void => {
      const forecast = this.forecastOf(subject);
      const found = forecast?.action === "run" ? forecast.why : why();
      const upstream = subject.check ? undefined : this.parentsOf(subject.asset).find(isRebuilt);
      const spared: Why = upstream ? { reason: "same-input", upstream } : { reason: "fresh" };
      const action = found ? "run" : "skip";
      verdicts.set(subjectOf(subject), { ...subject, action, why: found ?? spared });
    };

    const ownParents = (key: AssetKey): AssetKey[] =>
      this.parentsOf(key).filter((it) => own.has(it));
    for (const asset of upstreamFirst(unit.assets, ownParents)) {
      settle({ asset }, () => {
        const upstream = this.parentsOf(asset).find(isPending);
        return upstream ? { reason: "upstream", upstream, loads: true } : this.newerInput(asset);
      });
    }
    for (const { asset, name: check } of unit.checks) {
      const others = this.outdating.checkInputs.get(checkId(asset, check)) ?? [];
      settle({ asset, check }, () => {
        const upstream = [asset, ...others].find(isRebuilt);
        return upstream && { reason: "upstream", upstream, loads: true };
      });
    }

    const first = [...verdicts.values()].find(({ action }) => action === "run");
    if (!first || unit.canShrink) return verdicts;
    const why: Why = { reason: "sibling", sibling: subjectOf(first) };
    for (const [subject, verdict] of verdicts) {
      if (verdict.action === "skip") verdicts.set(subject, { ...verdict, action: "run", why });
    }
    return verdicts;
  }

  /** Its code and config were found unchanged at the launch, so the rule is asked only of inputs. */
  private newerInput(key: AssetKey): Why | undefined {
    const asset = this.outdating.assets.get(key);
    const judge = new Judge(this.history, new Map(asset && [[key, { asset }]]), () => undefined);
    for (const partition of asset?.partitions ? this.partitions : [undefined]) {
      const verdict = judge.outdated(key, partition);
      if (verdict?.reason !== "input") continue;
      const { upstream } = verdict;
      return this.stepOf.get(key)?.loads?.includes(upstream)
        ? { reason: "changed-input", upstream }
        : { reason: "upstream", upstream, loads: false };
    }
    return undefined;
  }

  private forecastOf(subject: Subject): Decision | undefined {
    return this.outdating.decisions.get(subjectOf(subject));
  }

  private parentsOf(key: AssetKey): AssetKey[] {
    return this.outdating.assets.get(key)?.deps.filter((parent) => parent !== key) ?? [];
  }
}
