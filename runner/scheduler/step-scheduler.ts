/**
 * Decides which steps are ready, skipped or abandoned, by the rules of Dagster's `ActiveExecution`.
 * Events go in and their consequences come out: no process, store or clock is involved.
 */
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { RunId } from "../../common/model/run.ts";
import { applyEvent, isFinished, type Step, type StepState } from "../../common/model/step.ts";
import { Outputs, type Mapping, type Output, type ResolvedInput } from "./outputs.ts";
import { fanOutsOf, isTemplate, mappedKey, type PlanStep } from "./plan.ts";

/** A step that a re-execution takes over from an earlier run. */
export interface ReusedStep {
  step: StepKey;
  state: "succeeded" | "skipped";
  run: RunId;
  outputs: Output[];
}

/** What Dagster must be told of the run so far, to execute a step. */
export interface KnownState {
  outputs: Output[];
  retries: Record<string, number>;
  mappings: Record<string, Mapping>;
}

interface Node {
  key: StepKey;
  plan: PlanStep;
  mappingKey?: string;
  /** Unknown while the step waits for a producer of dynamic outputs. */
  inputs?: ResolvedInput[];
  needs: Set<StepKey>;
  unsettled: Set<StepKey>;
  decided: boolean;
}

export class StepScheduler {
  readonly steps = new Map<StepKey, Step>();
  private readonly nodes = new Map<StepKey, Node>();
  private readonly dependents = new Map<StepKey, Node[]>();
  private readonly outputs = new Outputs();
  /** A step is settled once it is finished and its process has ended. */
  private readonly settled = new Map<StepKey, StepState>();
  /** Steps behind a fan-out that never took place. Dagster does not even skip them. */
  private readonly unreachable = new Set<StepKey>();
  private readonly plan: PlanStep[];
  private readonly eager: boolean;
  private unsettledCount = 0;

  constructor(plan: PlanStep[], options: { eager?: boolean; reused?: ReusedStep[] } = {}) {
    this.plan = plan;
    this.eager = options.eager ?? false;
    for (const { step, state, run, outputs } of options.reused ?? []) {
      this.settled.set(step, state);
      for (const output of outputs) this.outputs.add({ ...output, run });
    }
    for (const step of plan) {
      const state = this.settled.get(step.key);
      if (state) this.outputs.close(step, state === "succeeded");
    }
  }

  /** The first events of the run. */
  begin(): RunEvent[] {
    return this.plan.flatMap((step) =>
      isTemplate(step.key) ? this.expand(step) : this.admit(step, step.key),
    );
  }

  /** Returns the events that follow from this one. They must be applied in turn, in order. */
  apply(event: RunEvent, at: number): RunEvent[] {
    const node = event.step === undefined ? undefined : this.nodes.get(event.step);
    if (!node) return [];
    const step = applyEvent(this.steps.get(node.key), event, at);
    if (!step) return [];
    this.steps.set(node.key, step);

    switch (event.type) {
      case "planned":
        return this.decide(node);
      case "decided":
        for (const output of event.kept) this.outputs.add({ step: node.key, output });
        return [];
      case "started":
        this.outputs.forgetAttempt(node.key);
        return [];
      case "output":
        this.outputs.add({ step: node.key, output: event.name, mappingKey: event.mappingKey });
        return this.eager ? this.dependentsOf(node.key).flatMap((next) => this.decide(next)) : [];
      case "exited":
      case "skipped":
      case "abandoned":
      case "canceled":
        return isFinished(step.state) ? this.settle(node, step.state) : [];
      default:
        return [];
    }
  }

  get isComplete(): boolean {
    return this.unsettledCount === 0;
  }

  stepOf(key: StepKey): Step {
    return found(this.steps, key);
  }

  planOf(key: StepKey): PlanStep {
    return found(this.nodes, key).plan;
  }

  /** Only what this step reads, so that its cost does not grow with the run. */
  knownFor(key: StepKey): KnownState {
    const { plan, inputs = [], mappingKey } = found(this.nodes, key);
    const mappings = fanOutsOf(plan).map(({ step }): [string, Mapping] => {
      const whole = this.outputs.mappings.get(step) ?? {};
      if (mappingKey === undefined) return [step, whole];
      return [step, Object.fromEntries(Object.keys(whole).map((name) => [name, [mappingKey]]))];
    });
    return {
      outputs: inputs.flatMap(({ sources }) => sources.flatMap((s) => this.outputs.find(s) ?? [])),
      retries: { [key]: this.steps.get(key)?.retries ?? 0 },
      mappings: Object.fromEntries(mappings),
    };
  }

  known(): KnownState {
    const mappings = Object.fromEntries(this.outputs.mappings);
    return { outputs: this.outputs.all(), retries: {}, mappings };
  }

  /** The steps that are left, with templates standing for those that are not yet mapped. */
  remaining(): StepKey[] {
    const unmapped = this.plan.filter((step) => isTemplate(step.key) && !this.isResolvable(step));
    const open = [...this.nodes.keys()].filter((key) => !this.settled.has(key));
    return [...open, ...unmapped.map(({ key }) => key)];
  }

  private expand(template: PlanStep): RunEvent[] {
    const [fanOut] = fanOutsOf(template);
    const keys = fanOut && this.outputs.mappings.get(fanOut.step)?.[fanOut.output];
    return (keys ?? []).flatMap((key) => this.admit(template, mappedKey(template.key, key), key));
  }

  private admit(plan: PlanStep, key: StepKey, mappingKey?: string): RunEvent[] {
    if (this.settled.has(key)) return [];
    const [needs, unsettled] = [new Set<StepKey>(), new Set<StepKey>()];
    const node: Node = { key, plan, mappingKey, needs, unsettled, decided: false };
    this.nodes.set(key, node);
    this.unsettledCount += 1;
    this.link(node);
    const { assets, checks } = plan;
    // A step is mapped only once its graph has been found to run.
    const isConditional = mappingKey === undefined ? plan.isConditional : undefined;
    return [{ type: "planned", step: key, assets, checks, needs: [...needs], isConditional }];
  }

  /** Adds what the node is now known to depend on. */
  private link(node: Node): void {
    const { plan, mappingKey } = node;
    if (this.isResolvable(plan)) {
      node.inputs = plan.inputs.map((input) => this.outputs.resolve(input, mappingKey));
    }
    const sources = (node.inputs ?? []).flatMap((input) => input.sources);
    for (const need of [...plan.after, ...[...fanOutsOf(plan), ...sources].map((s) => s.step)]) {
      if (node.needs.has(need)) continue;
      node.needs.add(need);
      if (this.settled.has(need)) continue;
      node.unsettled.add(need);
      const dependents = this.dependentsOf(need);
      dependents.push(node);
      this.dependents.set(need, dependents);
    }
  }

  private settle(node: Node, state: StepState): RunEvent[] {
    if (this.settled.has(node.key)) return [];
    this.settled.set(node.key, state);
    this.unsettledCount -= 1;
    node.decided = true;
    // Only a whole run is canceled, so nothing follows from it.
    if (state === "canceled") return [];
    const dependents = [...this.dependentsOf(node.key)];

    let mapped: RunEvent[] = [];
    if (state === "succeeded" || state === "skipped") {
      this.outputs.close(node.plan, state === "succeeded");
    }
    if (this.outputs.mappings.has(node.key)) {
      mapped = this.plan
        .filter((step) => isTemplate(step.key) && fanOutsOf(step)[0]?.step === node.key)
        .flatMap((template) => this.expand(template));
    }
    const decisions = dependents.flatMap((next) => {
      next.unsettled.delete(node.key);
      if (!next.inputs) this.link(next);
      return this.decide(next);
    });
    return [...mapped, ...decisions];
  }

  private decide(node: Node): RunEvent[] {
    const verdict = node.decided ? undefined : this.verdictOn(node);
    if (!verdict) return [];
    node.decided = true;
    return [verdict];
  }

  private verdictOn(node: Node): RunEvent | undefined {
    const { key: step, inputs } = node;
    if (node.unsettled.size > 0 && !(this.eager && inputs)) return undefined;

    const needs = [...node.needs];
    const lost = needs.find(
      (need) => this.unreachable.has(need) || (!inputs && this.fellShort(need)),
    );
    if (lost) {
      this.unreachable.add(step);
      return this.abandonment(step, lost);
    }
    if (inputs?.some((input) => this.isNeverEmitted(input))) return { type: "skipped", step };

    const sources = (inputs ?? []).flatMap((input) => input.sources);
    const absent = sources.filter((source) => !this.outputs.find(source));
    const awaited = this.eager ? [...node.plan.after, ...absent.map((s) => s.step)] : needs;
    const blocker = awaited.find((need) => this.fellShort(need));
    if (blocker) return this.abandonment(step, blocker);
    return awaited.some((need) => node.unsettled.has(need)) ? undefined : { type: "queued", step };
  }

  private isNeverEmitted({ sources, fanIn }: ResolvedInput): boolean {
    const gating = sources.filter(({ check }) => !check);
    const missing = gating.filter(
      (source) =>
        this.settled.has(source.step) && !this.fellShort(source.step) && !this.outputs.find(source),
    );
    return missing.length > 0 && (!fanIn || missing.length === gating.length);
  }

  private abandonment(step: StepKey, blocker: StepKey): RunEvent {
    return { type: "abandoned", step, blockedBy: this.steps.get(blocker)?.blockedBy ?? blocker };
  }

  private fellShort(key: StepKey): boolean {
    const state = this.settled.get(key);
    return state !== undefined && state !== "succeeded" && state !== "skipped";
  }

  private isResolvable(step: PlanStep): boolean {
    return fanOutsOf(step).every((fanOut) => this.outputs.mappings.has(fanOut.step));
  }

  private dependentsOf(key: StepKey): Node[] {
    return this.dependents.get(key) ?? [];
  }
}

function found<Value>(steps: Map<StepKey, Value>, key: StepKey): Value {
  const value = steps.get(key);
  if (value === undefined) throw new Error(`The run has no step ${key}.`);
  return value;
}
