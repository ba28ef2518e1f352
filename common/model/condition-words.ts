/** Words for an automation condition's parts, and the one sentence that says what decides it. */
import { counted } from "./counted.ts";
import type { ConditionPart, Explanation } from "./explanation.ts";
import { describeTime } from "./trigger-words.ts";

const maxNamed = 3;

/** What is so of an asset or check when a part holds, and when it does not. Each follows "is". */
const states: Record<string, [string, string] | undefined> = {
  missing: ["not materialized yet", "materialized already"],
  in_progress: ["in progress", "not in progress"],
  run_in_progress: ["in a run", "not in a run"],
  backfill_in_progress: ["in a backfill", "not in a backfill"],
  execution_failed: ["failed", "not failed"],
  will_be_requested: ["about to be requested", "not about to be requested"],
  newly_requested: ["just requested", "not just requested"],
  newly_updated: ["just updated", "not updated since the last tick"],
  newly_missing: ["newly missing", "not newly missing"],
  initial_evaluation: ["evaluated for the first time", "past its first evaluation"],
  code_version_changed: ["at a new code version", "at the same code version"],
  data_version_changed: ["at a new data version", "at the same data version"],
  in_latest_time_window: ["in the latest time window", "not in the latest time window"],
  check_passed: ["passed", "not passed"],
  check_failed: ["failed", "not failed"],
};

const titles: Partial<Record<ConditionPart["operator"], string>> = {
  and: "all of",
  or: "any of",
  not: "not",
  since: "the first, since the second",
  "newly-true": "newly true",
};

/** Either a state of the subject, or something that it waits for. */
type Cause = { is: string } | { waitsFor: string };

export function titleOf(part: ConditionPart): string {
  return part.label ?? titles[part.operator] ?? part.name;
}

/** "true", "not evaluated", or "true for 2 of 30: east, north". */
export function describeVerdict({ holds, partitions }: ConditionPart): string {
  if (holds === undefined) return "not evaluated";
  if (!partitions) return String(holds);
  const { asked, holding, latest } = partitions;
  if (holding === 0) return asked > 1 ? `false for all ${asked}` : "false";
  if (holding === asked && asked > maxNamed) return `true for all ${asked}`;
  const share = asked > 1 ? ` ${holding} of ${asked}:` : "";
  return `true for${share} ${holding > latest.length ? "…, " : ""}${latest.join(", ")}`;
}

/** Undefined while the sensor is on, when the sentence needs no caveat. */
export function describeSensor({ sensor }: Explanation): string | undefined {
  return sensor.state === "on" ? undefined : `Its sensor, ${sensor.name}, is ${sensor.state}.`;
}

/** With partitions and nothing requested, `latest` is the tree for the last one, which speaks for all. */
export function sentenceFor(
  subject: string,
  tree: ConditionPart,
  now: number,
  latest?: { partition: string; tree: ConditionPart },
): string {
  if (tree.holds === undefined) return `${subject} has no partitions yet.`;
  if (tree.holds) {
    const some =
      latest && tree.partitions && ` for ${counted(tree.partitions.holding, "partition")}`;
    return `${subject} is requested${some ?? ""} at the next tick.`;
  }
  const cause = causeOf(latest?.tree ?? tree, now);
  const name = latest ? `${subject} ${latest.partition}` : subject;
  return "is" in cause ? `${name} is ${cause.is}.` : `${name} waits for ${cause.waitsFor}.`;
}

/** Why the part came out as it did. */
function causeOf(part: ConditionPart, now: number): Cause {
  const { operator, parts, holds = false, cron } = part;
  const [first] = parts;
  const known = states[(part.label ?? part.name).replace(/\(.*/, "")];
  if (known) return { is: known[holds ? 0 : 1] };
  if (cron && !holds) return { waitsFor: clock(cron.next, cron.timezone, now) };
  const deciding = parts.filter((each) => each.holds === holds);
  if (first && (operator === "not" || operator === "other")) return causeOf(first, now);
  if (deciding[0] && (operator === "and" || operator === "or")) return causeOf(deciding[0], now);
  if (deciding[0] && (operator === "any" || operator === "all")) {
    const reasons = deciding.map((each) => asAside(causeOf(each, now)));
    const alike = deciding.filter((_, index) => reasons[index] === reasons[0]);
    return { waitsFor: `${listed(alike, "and")}, ${reasons[0] ?? ""}` };
  }
  if (first && operator === "since" && !holds) return awaited(first, parts[1], now);
  if (first && operator === "newly-true" && first.holds === false) return causeOf(first, now);
  const title = first && !part.label ? `${titleOf(part)}: ${titleOf(first)}` : titleOf(part);
  return { waitsFor: `"${title}" to be ${String(!holds)}` };
}

/** What must happen for a "since" to hold. */
function awaited(trigger: ConditionPart, reset: ConditionPart | undefined, now: number): Cause {
  const inside = partsIn(trigger);
  const { cron } = inside.find((each) => each.cron) ?? {};
  if (cron) return { waitsFor: clock(cron.next, cron.timezone, now) };
  if (reset?.cron && trigger.name === "newly_updated") {
    return { is: `not updated since ${clock(reset.cron.previous, reset.cron.timezone, now)}` };
  }
  const parents = inside.find(({ label }) => label === "any_deps_updated")?.parts ?? [];
  if (parents.length > 0) return { waitsFor: `an update of ${listed(parents, "or")}` };
  const missing = inside.find(({ name }) => name === "missing");
  if (missing?.holds) return { is: "not newly missing: it was so at the first tick, or was tried" };
  return causeOf(trigger, now);
}

function partsIn(part: ConditionPart): ConditionPart[] {
  return [part, ...part.parts.flatMap(partsIn)];
}

function asAside(cause: Cause): string {
  return "is" in cause ? cause.is : `which waits for ${cause.waitsFor}`;
}

function listed(parts: ConditionPart[], conjunction: "and" | "or"): string {
  const names = parts.slice(0, maxNamed).map(({ name }) => name);
  if (parts.length > maxNamed) names.push(counted(parts.length - maxNamed, "other"));
  const type = conjunction === "and" ? "conjunction" : "disjunction";
  return new Intl.ListFormat("en-GB", { type }).format(names);
}

/** "02:00 UTC", with the date if that is not today's. */
function clock(time: number, timezone: string, now: number): string {
  const [today = ""] = describeTime({ time: now, timezone }).split(" ");
  return describeTime({ time, timezone }).replace(`${today} `, "");
}
