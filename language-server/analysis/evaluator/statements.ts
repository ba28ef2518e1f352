/** Executes statements. Branches and loops are in `branches.ts`. */
import { textOf, type Place } from "../syntax/source.ts";
import type { Expression, Statement, StatementOf } from "../syntax/tree.ts";
import { boundNames } from "../syntax/walk.ts";
import { assign, executeAssign, executeAugment, unbind } from "./assignment.ts";
import { executeFor, executeIf, executeMatch, executeWhile } from "./branches.ts";
import { invoke, invokeMethod } from "./calls.ts";
import { defineClass } from "./classes.ts";
import { assumeUsedForEffect } from "./effects.ts";
import type { Evaluator } from "./evaluator.ts";
import { evaluate } from "./expressions.ts";
import { defineFunction } from "./functions.ts";
import { executeFrom, executeImport } from "./imports.ts";
import { LimitReached, Raised } from "./limits.ts";
import { memberOf } from "./read.ts";
import type { Scope } from "./scope.ts";
import { isSequence, none, unknown, unknownFrom, type Value } from "./values.ts";

/** How a statement ended. `raise` is an exception that nothing is known to catch. */
export type Flow = "next" | "break" | "continue" | "return" | "raise";

// A module whose every statement runs away would otherwise cost a full budget for each.
const maxLimitsPerModule = 20;

/** A top-level statement that hits a limit is given up, and the next one still runs. */
export function executeModule(run: Evaluator, scope: Scope, body: Statement[]): void {
  for (const statement of body) {
    const gap = withinLimits(run, statement, () => execute(run, scope, statement));
    if (!gap) continue;
    for (const { id } of boundNames([statement])) scope.variables.set(id, gap);
    if (run.unit.gaps.length > maxLimitsPerModule) return;
    run.refill();
  }
}

/** Gives the reason if `work` had to be given up, and records it in the unit. */
export function withinLimits(run: Evaluator, at: Place, work: () => unknown): Value | undefined {
  try {
    run.containingDoubt(work);
    return undefined;
  } catch (error) {
    // A `RangeError` is our own stack giving out, on values or syntax nested beyond reason.
    if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
    const gap = unknown(
      error instanceof RangeError ? "it is nested too deeply" : error.message,
      at,
    );
    run.unit.gaps.push(gap);
    return gap;
  }
}

export function executeBlock(run: Evaluator, scope: Scope, body: Statement[]): Flow {
  for (const statement of body) {
    const flow = execute(run, scope, statement);
    if (flow !== "next") return flow;
  }
  return "next";
}

function execute(run: Evaluator, scope: Scope, node: Statement): Flow {
  run.spend();
  switch (node.kind) {
    case "expression": {
      const value = evaluate(run, scope, node.value);
      if (value.kind === "call" && value.at === node.value) assumeUsedForEffect(run, value);
      break;
    }
    case "assign":
      executeAssign(run, scope, node);
      break;
    case "augment":
      executeAugment(run, scope, node);
      break;
    case "function":
    case "class": {
      const decorators = node.decorators.map((at) => ({ at, value: evaluate(run, scope, at) }));
      const plain =
        node.kind === "function" ? defineFunction(run, scope, node) : defineClass(run, scope, node);
      const decorated = decorators.reduceRight<Value>(
        (inner, { at, value }) => decorate(run, value, inner, at),
        plain,
      );
      assign(run, scope, node.name, decorated);
      break;
    }
    case "import":
      executeImport(run, scope, node);
      break;
    case "from":
      executeFrom(run, scope, node);
      break;
    case "if":
      return executeIf(run, scope, node);
    case "for":
      return executeFor(run, scope, node);
    case "while":
      return executeWhile(run, scope, node);
    case "match":
      return executeMatch(run, scope, node);
    case "try":
      return executeTry(run, scope, node);
    case "with":
      return executeWith(run, scope, node);
    case "return": {
      const value = node.value ? evaluate(run, scope, node.value) : none(node);
      scope.frame?.returns.push({ value, at: node, conditional: run.doubt !== undefined });
      return "return";
    }
    case "raise":
      run.fail(node.value ? exceptionNames(evaluate(run, scope, node.value)) : [], "", node);
      return "raise";
    case "global":
    case "nonlocal":
      for (const target of node.targets) redirect(scope, node.kind, target);
      break;
    case "delete":
      for (const target of node.targets) unbind(run, scope, target);
      break;
    case "break":
    case "continue":
      return node.kind;
    case "pass":
    case "unreadable":
  }
  return "next";
}

/** A decorator that cannot be evaluated is taken to keep the name and signature, as most do. */
function decorate(run: Evaluator, decorator: Value, inner: Value, at: Place): Value {
  const result = invoke(run, decorator, [inner], at);
  if (result.kind !== "call" || result.callee !== decorator) return result;
  if (inner.kind !== "function") return inner;
  return { ...inner, decorators: [...inner.decorators, decorator], obscured: true };
}

function redirect(scope: Scope, kind: "global" | "nonlocal", target: Expression): void {
  if (target.kind !== "name") return;
  const outer = scope.parent?.find((each) =>
    kind === "global" ? !each.parent : each.variables.has(target.id),
  );
  if (outer) (scope.redirects ??= new Map()).set(target.id, outer);
}

/** What cannot be evaluated is taken not to raise. */
function executeTry(run: Evaluator, scope: Scope, node: StatementOf<"try">): Flow {
  const handlers = node.handlers.map((handler) => ({
    handler,
    names: handler.type ? caughtNames(evaluate(run, scope, handler.type)) : ["BaseException"],
  }));
  const outer = run.caught;
  const inner = (run.caught = [...outer, ...handlers.flatMap(({ names }) => names)]);
  let flow: Flow;
  let match: (typeof handlers)[number] | undefined;
  try {
    flow = executeGuarded(run, scope, node.body, handlers.length > 0);
  } catch (error) {
    if (!(error instanceof Raised)) throw error;
    match = handlers.find(({ names }) => names.some((name) => error.classNames.includes(name)));
    if (!match) throw error;
    flow = "raise";
  } finally {
    // Doubt that began in the body has already put the outer handlers out of reach.
    if (run.caught === inner) run.caught = outer;
  }
  if (match) {
    if (match.handler.name) assign(run, scope, match.handler.name, unknownFrom(undefined, node));
    flow = executeBlock(run, scope, match.handler.body);
  } else if (flow === "next") flow = executeBlock(run, scope, node.otherwise);
  const final = executeBlock(run, scope, node.final);
  return final === "next" ? flow : final;
}

function executeWith(run: Evaluator, scope: Scope, node: StatementOf<"with">): Flow {
  const managers = node.items.map((item) => {
    const manager = evaluate(run, scope, item.value);
    const isOwn = manager.kind === "instance" && memberOf(manager.class, "__enter__") !== undefined;
    // A context manager that is a generator hands over what it yields.
    const yielded = isSequence(manager)
      ? (manager.items[0] ?? unknownFrom(manager, node))
      : manager;
    const entered = isOwn ? invokeMethod(run, manager, "__enter__", [], item.value) : yielded;
    if (item.target) assign(run, scope, item.target, entered);
    return isOwn ? manager : undefined;
  });
  const expectsFailure = node.items.some(({ value }) => /raises|suppress/i.test(textOf(value)));
  const flow = executeGuarded(run, scope, node.body, expectsFailure);
  for (const manager of managers.toReversed())
    if (manager) invokeMethod(run, manager, "__exit__", [none(node), none(node), none(node)], node);
  return flow;
}

function executeGuarded(
  run: Evaluator,
  scope: Scope,
  body: Statement[],
  expectsFailure: boolean,
): Flow {
  run.guards += Number(expectsFailure);
  try {
    return executeBlock(run, scope, body);
  } finally {
    run.guards -= Number(expectsFailure);
  }
}

function caughtNames(type: Value): string[] {
  return isSequence(type) ? type.items.flatMap(caughtNames) : exceptionNames(type).slice(0, 1);
}

/** The exception's class, then its bases. */
function exceptionNames(value: Value): string[] {
  const type =
    value.kind === "instance" ? value.class : value.kind === "call" ? value.callee : value;
  if (type.kind === "external") return [type.name.replace(/.*\./, "")];
  if (type.kind !== "class") return [];
  return [
    ...type.lineage.map(({ name }) => name),
    ...type.externalBases.map((name) => name.replace(/.*\./, "")),
  ];
}
