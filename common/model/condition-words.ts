/** The one sentence that says what decides an automation condition. */
import { titleOf } from "./condition-tree.ts";
import { counted } from "./counted.ts";
import type { ConditionPart, Explanation } from "./explanation.ts";
import { describeTime } from "./trigger-words.ts";

const maxNamed = 3;

/**
 * A state of the subject, something that it waits for, or any other thing to say of it. An `own`
 * event is the subject's, so that another asset can wait for "an update of" it.
 */
type Cause = { is: string } | { waitsFor: string; own?: boolean } | { says: string };

const is = (state: string): Cause => ({ is: state });
const awaits = (event: string): Cause => ({ waitsFor: event, own: true });

/** What is so of an asset or check when a part holds, and when it does not. */
const facts = new Map<string, [Cause, Cause]>(
  Object.entries({
    missing: [is("not materialized yet"), is("materialized already")],
    in_progress: [is("in progress"), is("not in progress")],
    run_in_progress: [is("in a run"), is("not in a run")],
    backfill_in_progress: [is("in a backfill"), is("not in a backfill")],
    execution_failed: [{ says: "failed in its latest run" }, awaits("a failed run")],
    will_be_requested: [is("about to be requested"), is("not about to be requested")],
    newly_requested: [is("just requested"), is("not just requested")],
    newly_updated: [is("just updated"), awaits("an update")],
    initial_evaluation: [is("at its first evaluation"), is("past its first evaluation")],
    code_version_changed: [is("at a new code version"), awaits("a new code version")],
    data_version_changed: [is("at a new data version"), awaits("a new data version")],
    in_latest_time_window: [is("in the latest time window"), is("not in the latest time window")],
    executed_with_root_target: [is("last built in the same run"), is("last built in another run")],
    check_passed: [is("passed"), is("not passed")],
    check_failed: [is("failed"), awaits("a failure")],
    freshness_passed: [is("fresh"), is("not fresh")],
    freshness_warned: [is("nearly overdue"), awaits("a freshness warning")],
    freshness_failed: [is("overdue"), awaits("a freshness failure")],
  } satisfies Record<string, [Cause, Cause]>),
);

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
  const name = latest ? `${subject} ${latest.partition}` : subject;
  return `${name} ${predicate(causeOf(latest?.tree ?? tree, now))}.`;
}

/** Why the part came out as it did. */
function causeOf(part: ConditionPart, now: number): Cause {
  const { operator, parts, holds = false, cron } = part;
  const [first, second] = parts;
  const known = factOf(part);
  if (known) return known[holds ? 0 : 1];
  if (cron) {
    const time = clock(holds ? cron.previous : cron.next, cron.timezone, now);
    return holds ? is(`at its first tick after ${time}`) : { waitsFor: time };
  }
  const deciding = parts.filter((each) => each.holds === holds);
  if (operator === "any" || operator === "all") return causeAmong(part, deciding, now);
  if (part.name === "ANY_DOWNSTREAM_CONDITIONS") return causeDownstream(part, deciding, now);
  if (operator === "other") return causeAmong(part, [part], now);
  if (first && operator === "not") return causeOf(first, now);
  if (first && second && operator === "since") return causeSince(holds, first, second, now);
  if (first && operator === "newly-true") {
    if (holds || !first.holds) return causeOf(first, now);
    return first.name === "missing"
      ? is("not newly missing: it was missing at the sensor's first tick, or has been tried")
      : { waitsFor: `"${titleOf(first)}" to turn false, and then true again` };
  }
  if (deciding[0] && operator === "or" && !holds) return alternatives(deciding, now);
  if (deciding[0] && (operator === "and" || operator === "or")) return causeOf(deciding[0], now);
  if (part.name === "RuleCondition") return causeByRule(titleOf(part), holds);
  return { waitsFor: `"${titleOf(part)}" to be ${String(!holds)}` };
}

/** A rule of an `AutoMaterializePolicy` that is true, and yet decides against a run, is one that skips. */
function causeByRule(rule: string, holds: boolean): Cause {
  if (holds) return { says: `is held back by the rule "${rule}"` };
  if (rule === "materialization is missing") return is("not newly missing");
  if (rule.startsWith("upstream data has changed")) return { waitsFor: "new upstream data" };
  if (rule.endsWith("freshness policy")) return { waitsFor: "a freshness policy to need it" };
  return { waitsFor: `the rule "${rule}"` };
}

/** A label is the user's own, and stands for a fact only where Dagster has given it. */
function factOf({ operator, name, label = "" }: ConditionPart): [Cause, Cause] | undefined {
  const byName = operator === "fact" ? facts.get(name.replace(/\(.*/, "")) : undefined;
  return byName ?? (/^(in_progress|freshness_\w+)$/.test(label) ? facts.get(label) : undefined);
}

/** For a part that asks about other assets, or about checks. `deciding` has a part for each. */
function causeAmong(part: ConditionPart, deciding: ConditionPart[], now: number): Cause {
  const inner = ({ parts: [first] }: ConditionPart): Cause =>
    first ? causeOf(first, now) : is("unknown");
  const [first] = deciding;
  if (!first) {
    const what = part.name.includes("CHECKS") ? "check" : "dependency";
    return { says: `has no ${what} that "${titleOf(part)}" could ask about` };
  }
  const cause = inner(first);
  const alike = deciding.filter((each) => predicate(inner(each)) === predicate(cause));
  // A change in any one of them would turn the part.
  const isOneEnough = part.operator === (part.holds ? "all" : "any");
  const names = listed(alike.map(nameOf), isOneEnough ? "or" : "and");
  if ("is" in cause) return { waitsFor: `${names}, ${cause.is}` };
  if ("waitsFor" in cause && cause.own) return { waitsFor: `${cause.waitsFor} of ${names}` };
  // A check's name says whose it is.
  if ("waitsFor" in cause && cause.waitsFor.includes(`${first.name}:`)) return cause;
  return { waitsFor: `${nameOf(first)}, which ${predicate(cause)}` };
}

/** With the partitions that the part is true for. */
function nameOf({ name, parts: [inner] }: ConditionPart): string {
  const partitions = inner?.partitions;
  if (!partitions?.holding) return name;
  const { holding, latest } = partitions;
  return `${name} (${holding > maxNamed ? counted(holding, "partition") : latest.join(", ")})`;
}

/** Each part is the condition of some downstream assets, and is asked of the subject itself. */
function causeDownstream(part: ConditionPart, [first]: ConditionPart[], now: number): Cause {
  const [condition] = first?.parts ?? [];
  if (!first || !condition) return { says: "has no downstream asset with a condition" };
  const cause = predicate(causeOf(condition, now));
  return {
    says: `${part.holds ? "meets" : "follows"} the condition of ${first.name}, and ${cause}`,
  };
}

function causeSince(
  holds: boolean,
  trigger: ConditionPart,
  reset: ConditionPart,
  now: number,
): Cause {
  const time = reset.cron && clock(reset.cron.previous, reset.cron.timezone, now);
  if (time && trigger.name === "newly_updated")
    return is(`${holds ? "" : "not "}updated since ${time}`);
  const since = time ?? `"${titleOf(reset)}"`;
  if (holds) return { says: `has had "${titleOf(trigger)}" true since ${since}` };
  if (!trigger.holds) return causeOf(trigger, now);
  // Both are true in one tick, and the reset has won.
  if (trigger.parts.length > 0 || trigger.cron) return causeOf(notYet(trigger), now);
  return { waitsFor: `"${titleOf(trigger)}" to be true after ${since}` };
}

/** The part as the next tick finds it, once its events have passed. */
function notYet(part: ConditionPart): ConditionPart {
  if (part.holds === undefined) return part;
  const partitions = part.partitions && { ...part.partitions, holding: 0, latest: [] };
  const isLasting = part.operator === "newly-true" || part.operator === "not";
  return {
    ...part,
    holds: false,
    partitions,
    parts: isLasting ? part.parts : part.parts.map(notYet),
  };
}

/** All parts of an "or" are false. What can be waited for says more than what merely is not so. */
function alternatives(parts: ConditionPart[], now: number): Cause {
  const causes = parts.map((part) => causeOf(part, now));
  const awaited = causes.filter((cause) => "waitsFor" in cause);
  const events = [...new Set(awaited.map(({ waitsFor }) => waitsFor))];
  if (events.length <= 1) return awaited[0] ?? causes[0] ?? is("unknown");
  const rest = events.length > maxNamed ? [counted(events.length - maxNamed, "other thing")] : [];
  return { waitsFor: [...events.slice(0, maxNamed), ...rest].join(", or for ") };
}

function predicate(cause: Cause): string {
  if ("says" in cause) return cause.says;
  return "is" in cause ? `is ${cause.is}` : `waits for ${cause.waitsFor}`;
}

function listed(names: string[], conjunction: "and" | "or"): string {
  const rest = names.length > maxNamed ? [counted(names.length - maxNamed, "other")] : [];
  const type = conjunction === "and" ? "conjunction" : "disjunction";
  return new Intl.ListFormat("en-GB", { type }).format([...names.slice(0, maxNamed), ...rest]);
}

/** "02:00 UTC", with the date if that is not today's. */
function clock(time: number, timezone: string, now: number): string {
  const [today = ""] = describeTime({ time: now, timezone }).split(" ");
  return describeTime({ time, timezone }).replace(`${today} `, "");
}
