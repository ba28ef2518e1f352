/** The timeline's rows: one for each step, with the steps mapped from one op under a single row. */
import {
  stepAppearances,
  warningAppearance,
  type Appearance,
} from "../../common/model/appearance.ts";
import { counted } from "../../common/model/counted.ts";
import { describeProgress } from "../../common/model/remote.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import { opName, stepName, type Step } from "../../common/model/step.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import { describeWait } from "../plain/format.ts";

export interface StepRow {
  id: string;
  kind: "step" | "group" | "member";
  name: string;
  appearance: Appearance;
  steps: Step[];
}

export type StepNames = (key: StepKey) => string;

export function stepRows(
  steps: Step[],
  unfolded: ReadonlySet<string>,
  withFailedCheck: ReadonlySet<StepKey>,
): StepRow[] {
  const nameOf = stepNames(steps);
  const rowOf = (step: Step, kind: StepRow["kind"], name: string): StepRow => {
    const appearance = stepAppearance(step, nameOf, withFailedCheck.has(step.key));
    return { id: step.key, kind, name, appearance, steps: [step] };
  };
  // The plan's order will not do: mapped steps join it after the step that collects them.
  const launch = ({ launchedAt }: Step): number => launchedAt ?? Number.MAX_VALUE;
  const byOp = Map.groupBy(
    steps.toSorted((a, b) => launch(a) - launch(b)),
    ({ key }) => opName(key),
  );
  const ops = upstreamFirst([...byOp.keys()], (op) =>
    (byOp.get(op) ?? []).flatMap(({ needs, blockedBy }) =>
      needs.concat(blockedBy ?? []).map(opName),
    ),
  );
  return ops.flatMap((op) => {
    const members = byOp.get(op) ?? [];
    const [first] = members;
    if (first?.key === op) return rowOf(first, "step", nameOf(first.key));
    const group: StepRow = {
      id: op,
      kind: "group",
      name: op,
      appearance: groupAppearance(members),
      steps: members,
    };
    const shown = unfolded.has(op) ? members : [];
    return [group, ...shown.map((step) => rowOf(step, "member", mappingKey(step)))];
  });
}

/** Checks of different assets often share a name, and are then told apart by their asset. */
export function stepNames(steps: Step[]): StepNames {
  const names = new Map<StepKey, string>();
  for (const [name, namesakes] of Map.groupBy(steps, stepName)) {
    for (const { key, assets, checks } of namesakes) {
      const owner = namesakes.length > 1 && assets.length === 0 ? checks[0]?.asset : undefined;
      names.set(key, owner === undefined ? name : `${owner}:${name}`);
    }
  }
  return (key) => names.get(key) ?? key;
}

function mappingKey({ key }: Step): string {
  return key.slice(key.indexOf("[") + 1, -1);
}

function stepAppearance(step: Step, nameOf: StepNames, checkFailed: boolean): Appearance {
  const { state, wait, progress, blockedBy, retries } = step;
  const appearance = stepAppearances[state];
  if (step.stall) return warningAppearance("not ended");
  if (wait?.on === "queue" || wait?.on === "broker")
    return { ...stepAppearances.queued, words: describeWait(wait) };
  const advance = wait?.on === "task" && progress && describeProgress(progress);
  if (wait)
    return {
      ...appearance,
      words: advance ? `${advance}, ${describeWait(wait)}` : describeWait(wait),
    };
  if (blockedBy !== undefined) return { ...appearance, words: `needs ${nameOf(blockedBy)}` };
  if (state === "skipped" && step.isConditional && step.decisions)
    return { ...appearance, words: "up to date" };
  if (checkFailed && state !== "running") return warningAppearance("check failed");
  return retries > 0
    ? { ...appearance, words: `${appearance.words}, try ${retries + 1}` }
    : appearance;
}

function groupAppearance(members: Step[]): Appearance {
  const byState = Map.groupBy(members, ({ state }) => state as string);
  const appearance =
    Object.entries(stepAppearances).find(([state]) => byState.has(state))?.[1] ??
    stepAppearances.waiting;
  const [failed, ...others] = byState.get("failed") ?? [];
  if (!failed) return appearance;
  const which = others.length === 0 ? mappingKey(failed) : counted(others.length + 1, "step");
  return { ...appearance, words: `${which} failed` };
}
