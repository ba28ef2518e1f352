/** Which outputs exist, and so what each step's inputs are. */
import type { StepKey } from "../../common/model/run-event.ts";
import type { RunId } from "../../common/model/run.ts";
import { isTemplate, mappedKey, type PlanInput, type PlanStep, type Source } from "./plan.ts";

export interface Output {
  step: StepKey;
  output: string;
  mappingKey?: string;
  /** The earlier run that stored it, where it is reused. */
  run?: RunId;
}

/** A producer's keys for each dynamic output, in yield order. Null if the output never fired. */
export type Mapping = Record<string, string[] | null>;

export interface ResolvedInput {
  sources: Source[];
  /** Whether the step can do without some of the sources. */
  fanIn: boolean;
}

export class Outputs {
  private readonly emitted = new Map<string, Output>();
  private readonly latestAttempt = new Map<StepKey, Output[]>();
  readonly mappings = new Map<StepKey, Mapping>();

  add(output: Output): void {
    this.emitted.set(idOf(output), output);
    const outputs = this.latestAttempt.get(output.step) ?? [];
    outputs.push(output);
    this.latestAttempt.set(output.step, outputs);
  }

  find(source: Source): Output | undefined {
    return this.emitted.get(idOf(source));
  }

  all(): Output[] {
    return [...this.emitted.values()];
  }

  /** A retry yields its dynamic outputs afresh. */
  forgetAttempt(step: StepKey): void {
    this.latestAttempt.delete(step);
  }

  /** Fixes the keys of a producer that has succeeded or was skipped. */
  close(producer: PlanStep, ran: boolean): void {
    const yielded = this.latestAttempt.get(producer.key) ?? [];
    const entries = producer.outputs
      .filter(({ dynamic }) => dynamic)
      .map(({ name, required }): [string, string[] | null] => {
        const keys = yielded.flatMap((o) => (o.output === name ? (o.mappingKey ?? []) : []));
        return [name, keys.length > 0 || (required && ran) ? keys : null];
      });
    if (entries.length > 0) this.mappings.set(producer.key, Object.fromEntries(entries));
  }

  /** The input's producer must be closed. `mappingKey` is that of the step that it belongs to. */
  resolve(input: PlanInput, mappingKey: string | undefined): ResolvedInput {
    if ("sources" in input) return { sources: input.sources, fanIn: input.kind === "fan-in" };
    const { source, fanOut } = input;
    const sourceFor = (key: string): Source =>
      isTemplate(source.step)
        ? { ...source, step: mappedKey(source.step, key) }
        : { ...source, mappingKey: key };
    if (mappingKey !== undefined) return { sources: [sourceFor(mappingKey)], fanIn: false };

    const keys = this.mappings.get(fanOut.step)?.[fanOut.output];
    // Collecting an output that never fired means depending on an output that is missing.
    if (!keys) return { sources: [{ ...fanOut, check: false }], fanIn: false };
    return { sources: keys.map(sourceFor), fanIn: true };
  }
}

function idOf({ step, output, mappingKey }: Output): string {
  return `${step} ${output} ${mappingKey ?? ""}`;
}
