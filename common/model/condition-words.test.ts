/** test/wide/conditions-in-words.test.ts has the trees that Dagster itself gives. */
import { expect, test } from "vitest";
import { describeVerdict, rowsOf, titleOf } from "./condition-tree.ts";
import { sentenceFor } from "./condition-words.ts";
import type { ConditionPart } from "./explanation.ts";

const now = Date.parse("2025-06-01T12:00Z");

const part = (
  operator: ConditionPart["operator"],
  name: string,
  holds: boolean | undefined,
  ...parts: ConditionPart[]
): ConditionPart => ({ operator, name, holds, parts });
const fact = (name: string, holds?: boolean) => part("fact", name, holds);
const not = (inner: ConditionPart) => part("not", "NOT", !inner.holds, inner);
const or = (...parts: ConditionPart[]) =>
  part(
    "or",
    "OR",
    parts.some(({ holds }) => holds),
    ...parts,
  );
const of = (name: string, inner: ConditionPart) => part("other", name, inner.holds, inner);
const anyDep = (...parts: ConditionPart[]) =>
  part(
    "any",
    "ANY_DEPS_MATCH",
    parts.some(({ holds }) => holds),
    ...parts,
  );
const allDeps = (...parts: ConditionPart[]) =>
  part(
    "all",
    "ALL_DEPS_MATCH",
    parts.every(({ holds }) => holds),
    ...parts,
  );
const since = (holds: boolean, trigger: ConditionPart, reset: ConditionPart) =>
  part("since", "SINCE", holds, trigger, reset);
const newly = (holds: boolean, inner: ConditionPart) =>
  part("newly-true", "NEWLY_TRUE", holds, inner);
const rule = (label: string, holds: boolean) => ({ ...fact("RuleCondition", holds), label });

const cron = (holds: boolean): ConditionPart => ({
  ...fact("cron_tick_passed(cron_schedule=0 2 * * *, cron_timezone=UTC)", holds),
  cron: { previous: now - 10 * 3_600_000, next: now + 14 * 3_600_000, timezone: "UTC" },
});
const handled = (holds: boolean) => ({
  ...or(fact("initial_evaluation", holds)),
  label: "handled",
});
const updated = (holds: boolean) => fact("newly_updated", holds);
const sinceCron = (holds: boolean) => since(holds, updated(false), cron(false));
const parents = ["a", "b", "c", "d", "e"];

test.for<[string, ConditionPart]>([
  ["is requested at the next tick", updated(true)],
  ["waits for an update of a or b", anyDep(of("a", updated(false)), of("b", updated(false)))],
  [
    "waits for an update of a, b, c or 2 others",
    anyDep(...parents.map((name) => of(name, updated(false)))),
  ],
  [
    "waits for a and c, not updated since 02:00 UTC",
    allDeps(of("a", sinceCron(false)), of("b", sinceCron(true)), of("c", sinceCron(false))),
  ],
  ["waits for a, updated since 02:00 UTC", not(anyDep(of("a", sinceCron(true))))],
  [
    "waits for a, not updated since 02:00 UTC",
    since(false, newly(false, allDeps(of("a", sinceCron(false)))), handled(false)),
  ],
  [
    "waits for 2025-06-02 02:00 UTC, or for an update of a",
    or(since(false, cron(false), handled(false)), anyDep(of("a", updated(false)))),
  ],
  // At a first tick, the reset wins over a trigger that is true.
  ["waits for 2025-06-02 02:00 UTC", since(false, cron(true), handled(true))],
  [
    "is not newly missing: it was missing at the sensor's first tick, or has been tried",
    since(false, or(newly(true, fact("missing", true)), anyDep()), handled(true)),
  ],
  [
    'waits for "Weekday" to be true after "handled"',
    since(false, fact("Weekday", true), handled(true)),
  ],
  ['waits for "Weekday" to turn false, and then true again', newly(false, fact("Weekday", true))],
  ["waits for a, in a run", of("a", not(fact("run_in_progress", true)))],
  [
    "waits for a, which failed in its latest run",
    not(anyDep(of("a", fact("execution_failed", true)))),
  ],
  [
    "waits for a (mon, tue), not materialized yet",
    not(
      anyDep(
        of("a", {
          ...fact("missing", true),
          partitions: { asked: 7, holding: 2, latest: ["mon", "tue"] },
        }),
      ),
    ),
  ],
  [
    "waits for a:filled, not passed",
    allDeps(
      of("a", part("all", "ALL_CHECKS_MATCH", false, of("a:filled", fact("check_passed", false)))),
    ),
  ],
  ['has no dependency that "any_deps_match" could ask about', anyDep()],
  [
    "waits for a new code version",
    { ...fact("code_version_changed", false), label: "constructor" },
  ],
  ["waits for an update of missing", of("missing", updated(false))],
  [
    "waits for a freshness failure",
    { ...fact("freshness_result(state=FreshnessState.FAIL)", false), label: "freshness_failed" },
  ],
  [
    "follows the condition of report, and waits for 2025-06-02 02:00 UTC",
    part("fact", "ANY_DOWNSTREAM_CONDITIONS", false, part("fact", "report", false, cron(false))),
  ],
  [
    'is held back by the rule "waiting on upstream data to be present"',
    not(or(rule("waiting on upstream data to be present", true))),
  ],
])("it %s", ([words, tree]) => {
  expect(sentenceFor("it", tree, now)).toBe(`it ${words}.`);
});

test("a part with no label is spelt out, if that is short", () => {
  expect(titleOf(since(false, or(cron(false), not(updated(true))), handled(false)))).toBe(
    "(cron_tick_passed(0 2 * * *, UTC) or not newly_updated) since handled",
  );
  expect(titleOf(or(cron(false), cron(false), cron(false)))).toBe("any of");
});

test("a brief tree unfolds only what decides", () => {
  const [yes, no] = [not(fact("missing", false)), not(fact("run_in_progress", true))];
  const tree = part("and", "AND", false, yes, no, part("not", "NOT", undefined, updated(false)));
  const lines = (brief: boolean) =>
    rowsOf(tree, { brief }).map(({ depth, part }) => `${depth} ${describeVerdict(part)}`);
  expect(lines(true)).toEqual(["0 false", "1 true", "1 false", "2 true", "1 not needed"]);
  expect(lines(false)).toEqual(lines(true).toSpliced(2, 0, "2 false"));
});
