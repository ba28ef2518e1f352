/**
 * Conditions and loops. Where a condition cannot be decided, both arms run in doubt, and a
 * variable that they leave different is unknown.
 */
import { cachedBy } from "../../../common/collections.ts";
import type { Case, Statement, StatementOf } from "../syntax/tree.ts";
import { boundNames, walk } from "../syntax/walk.ts";
import { assign } from "./assignment.ts";
import { areEqual, truthOf } from "./comparison.ts";
import { iterate } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import { evaluate } from "./expressions.ts";
import { limits } from "./limits.ts";
import type { Scope } from "./scope.ts";
import { executeBlock, type Flow } from "./statements.ts";
import { unknown, unknownFrom, type Unknown, type Value } from "./values.ts";

/** What is one of two values, or of two lists what both hold. Missing means never assigned. */
export function eitherOf(a: Value | undefined, b: Value | undefined, cause: Unknown): Value {
  if (a && a === b) return a;
  if (a && a.kind === b?.kind) {
    if (a.kind === "none" || ("value" in a && "value" in b && a.value === b.value)) return a;
  }
  if (a?.kind === "list" && b?.kind === "list") {
    const others = new Set(b.items);
    const items = a.items.filter((item) => others.has(item));
    const shared = new Set(items);
    const maybe = [...b.items, ...a.items].find((item) => !shared.has(item));
    if (items.length > 0) return { ...a, items, gap: { ...cause, maybe } };
  }
  const maybe = [b, a].map((each) => (each?.kind === "unknown" ? each.maybe : each));
  return { ...cause, maybe: maybe.find((each) => each && each.kind !== "none") };
}

export function executeIf(run: Evaluator, scope: Scope, node: StatementOf<"if">): Flow {
  const test = evaluate(run, scope, node.test);
  const truth = truthOf(test);
  const arm = (body: Statement[]) => (): Flow => executeBlock(run, scope, body);
  if (truth === undefined) {
    return eitherArm(run, scope, unknownFrom(test, node.test), arm(node.body), arm(node.otherwise));
  }
  const flow = executeBlock(run, scope, truth ? node.body : node.otherwise);
  if (flow !== "raise" || !truth || node.otherwise.length > 0 || run.doubt || run.unit.isolated)
    return flow;
  // The code loads where its user runs it, so a guard that fails here saw the wrong values.
  const cause = unknown("a check on it fails here, as it would with a variable unset", node.test);
  walk([node.test], (each) => {
    const value = each.kind === "name" && scope.variables.get(each.id);
    if (value && (value.kind === "none" || truthOf(value) === false))
      scope.variables.set(each.id, cause);
    return true;
  });
  return "next";
}

export function executeMatch(run: Evaluator, scope: Scope, node: StatementOf<"match">): Flow {
  const subject = evaluate(run, scope, node.subject);
  const from = (index: number): Flow => {
    const option = node.cases[index];
    if (!option) return "next";
    const take = (): Flow => executeBlock(run, scope, option.body);
    const fits = matches(run, scope, subject, option);
    if (fits !== undefined) return fits ? take() : from(index + 1);
    return eitherArm(run, scope, unknownFrom(subject, node.subject), take, () => from(index + 1));
  };
  return from(0);
}

function matches(
  run: Evaluator,
  scope: Scope,
  subject: Value,
  { options, guard }: Case,
): boolean | undefined {
  const results = options.map((option) => areEqual(run, subject, evaluate(run, scope, option)));
  if (results.length === 0 || results.includes(true))
    return guard ? truthOf(evaluate(run, scope, guard)) : true;
  return results.includes(undefined) ? undefined : false;
}

function eitherArm(
  run: Evaluator,
  scope: Scope,
  cause: Unknown,
  first: () => Flow,
  second: () => Flow,
): Flow {
  const before = new Map(scope.variables);
  run.spend(before.size >> 3);
  const attempt = (arm: () => Flow): { flow: Flow; leftEarly: boolean } =>
    run.doubting(cause, () => {
      const since = run.doubtSince;
      return { flow: arm(), leftEarly: run.doubtSince !== since };
    });
  const a = attempt(first);
  const afterFirst = scope.variables;
  scope.variables = before;
  const b = attempt(second);

  const ends = (flow: Flow): boolean => flow === "raise" || flow === "return";
  if (ends(b.flow)) scope.variables = afterFirst;
  else if (!ends(a.flow)) merge(scope.variables, afterFirst, cause);

  const flows = [a.flow, b.flow].filter((flow) => flow !== "raise");
  // If one arm leaves the loop or function, all that follows in it is in doubt as well.
  if (new Set(flows).size > 1 || a.leftEarly || b.leftEarly) run.beginDoubt(cause);
  const order = ["next", "continue", "break", "return"] as const;
  return order.find((flow) => flows.includes(flow)) ?? "raise";
}

function merge(into: Map<string, Value>, other: Map<string, Value>, cause: Unknown): void {
  for (const [name, value] of into) {
    if (other.get(name) !== value) into.set(name, eitherOf(value, other.get(name), cause));
  }
  for (const [name, value] of other) {
    if (!into.has(name)) into.set(name, eitherOf(undefined, value, cause));
  }
}

export function executeFor(run: Evaluator, scope: Scope, node: StatementOf<"for">): Flow {
  const iterable = evaluate(run, scope, node.iterable);
  // The body may add to the list that it goes through.
  const source = iterable.kind === "list" ? iterable : iterate(run, iterable, node.iterable);
  return executeLoop(run, scope, node, (turn) => {
    const { items, gap } = source;
    const item = items[turn] ?? gap;
    if (item) assign(run, scope, node.target, item);
    return turn < items.length || (gap ?? false);
  });
}

export function executeWhile(run: Evaluator, scope: Scope, node: StatementOf<"while">): Flow {
  return executeLoop(run, scope, node, (turn) => {
    if (turn >= limits.whileTurns) return unknown("the loop does not end", node.test);
    const test = evaluate(run, scope, node.test);
    const truth = truthOf(test);
    // Once the way out is in doubt, more turns say nothing new.
    return truth && turn > 0 && run.doubt ? run.doubt : (truth ?? unknownFrom(test, node.test));
  });
}

/** `goesOn` says whether there is another turn, or gives the reason why that is not known. */
function executeLoop(
  run: Evaluator,
  scope: Scope,
  node: StatementOf<"for" | "while">,
  goesOn: (turn: number) => boolean | Unknown,
): Flow {
  const returns = scope.frame?.returns ?? [];
  const returnsBefore = returns.length;
  const since = run.doubtSince;
  let cause: Unknown | undefined;
  let flow: Flow = "next";
  const body = (): Flow => executeBlock(run, scope, node.body);
  const blur = (reason: Unknown): void => {
    cause = reason;
    for (const { id } of boundNames([node]))
      scope.variables.set(id, eitherOf(undefined, scope.variables.get(id), reason));
  };

  run.containingDoubt(() => {
    for (let turn = 0; ; turn++) {
      run.spend();
      const more = goesOn(turn);
      if (more === false) break;
      if (more !== true) {
        blur(more);
        run.doubting(more, body);
        blur(more);
        break;
      }
      flow = onlyContinues(node) ? run.containingDoubt(body) : body();
      if (flow !== "next" && flow !== "continue") break;
    }
    if (run.doubt && run.doubtSince !== since) blur(run.doubt);
  });

  const ended = flow as Flow;
  if (cause && returns.length > returnsBefore) run.beginDoubt(cause);
  if (ended === "return" || ended === "raise") return cause ? "next" : ended;
  return ended === "break" ? "next" : executeBlock(run, scope, node.otherwise);
}

/** Whether each turn is sure to be followed by the next, so that doubt ends with the turn. */
const onlyContinues = cachedBy((loop: StatementOf<"for" | "while">): boolean => {
  let result = loop.kind === "for";
  walk(loop.body, ({ kind }) => {
    if (kind === "break" || kind === "return") result = false;
    return kind !== "function";
  });
  return result;
});
