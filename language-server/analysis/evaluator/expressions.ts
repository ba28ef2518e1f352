/** Evaluates expressions. */
import type {
  ArgumentNode,
  CallNode,
  Comprehension,
  Display,
  Expression,
  ExpressionOf,
  Interpolation,
  Name,
} from "../syntax/tree.ts";
import { assign } from "./assignment.ts";
import { attributeOf, externalNamed } from "./attributes.ts";
import { eitherOf } from "./branches.ts";
import { callValue, newCall } from "./calls.ts";
import { compare, truthOf } from "./comparison.ts";
import { addItem, itemAt, iterate, setEntry, sliceOf, updateDict } from "./containers.ts";
import { assumeUsedForResult } from "./effects.ts";
import type { Evaluator } from "./evaluator.ts";
import { defineFunction } from "./functions.ts";
import { operate, operateUnary } from "./operators.ts";
import { stringOf } from "./read.ts";
import { Scope } from "./scope.ts";
import { formatValue, newString } from "./text.ts";
import { bool, external, none, unknown, unknownFrom, type Call, type Value } from "./values.ts";

export function evaluate(run: Evaluator, scope: Scope, node: Expression): Value {
  switch (node.kind) {
    case "name":
      return scope.lookup(node.id) ?? builtinNamed(run, scope, node);
    case "str":
      return { kind: "str", value: node.value, at: node };
    case "int":
    case "float":
      return { kind: node.kind, value: node.value, at: node };
    case "bool":
      return bool(node.value, node);
    case "none":
      return none(node);
    case "attribute":
      return attributeOf(run, evaluate(run, scope, node.object), node.name.id, node);
    case "call": {
      const call = evaluateCall(run, scope, node);
      const result = callValue(run, call);
      if (result === call) assumeUsedForResult(run, call);
      return result;
    }
    case "fstring":
      return evaluateParts(run, scope, node.parts, node);
    case "list":
    case "tuple":
    case "set":
      return evaluateDisplay(run, scope, node);
    case "dict": {
      const dict = run.dict(node);
      for (const { key, value } of node.entries) {
        if (key) setEntry(run, dict, evaluate(run, scope, key), evaluate(run, scope, value));
        else updateDict(run, dict, evaluate(run, scope, value));
      }
      return dict;
    }
    case "subscript": {
      const { index } = node;
      const object = evaluate(run, scope, node.object);
      if (index.kind !== "slice") return itemAt(run, object, evaluate(run, scope, index), node);
      const bounds = [index.from, index.to, index.step];
      return sliceOf(
        run,
        object,
        bounds.map((bound) => bound && evaluate(run, scope, bound)),
        node,
      );
    }
    case "unary":
      return operateUnary(node.operator, evaluate(run, scope, node.operand), node);
    case "binary":
      return operate(
        run,
        node.operator,
        evaluate(run, scope, node.left),
        evaluate(run, scope, node.right),
        node,
      );
    case "logical":
      return evaluateLogical(run, scope, node);
    case "comparison":
      return evaluateComparison(run, scope, node);
    case "conditional": {
      const test = evaluate(run, scope, node.test);
      const truth = truthOf(test);
      if (truth !== undefined) return evaluate(run, scope, truth ? node.then : node.otherwise);
      const cause = unknownFrom(test, node.test);
      const arm = (branch: Expression): Value =>
        run.doubting(cause, () => evaluate(run, scope, branch));
      return eitherOf(arm(node.then), arm(node.otherwise), cause);
    }
    case "walrus": {
      const value = evaluate(run, scope, node.value);
      assign(run, scope, node.target, value);
      return value;
    }
    case "comprehension":
      return evaluateComprehension(run, scope, node);
    case "function":
      return defineFunction(run, scope, node);
    case "yield":
      return evaluateYield(run, scope, node);
    case "ellipsis":
      return external("builtins.Ellipsis", node);
    case "starred":
    case "slice":
    case "unreadable":
      return unknownFrom(undefined, node);
  }
}

/** Evaluates the callee and its arguments, but does not call. */
function evaluateCall(run: Evaluator, scope: Scope, node: CallNode): Call {
  const { callee } = node;
  // These need the caller's scope, which a model does not get.
  const isScoped =
    callee.kind === "name" &&
    (callee.id === "super" ||
      (node.args.length === 0 && /^(globals|locals|vars)$/.test(callee.id)));
  const call = newCall(run, evaluate(run, scope, callee), [], node);
  if (isScoped && call.name !== "") call.args.push(...scopeArguments(scope, callee));
  else for (const argument of node.args) addArgument(run, scope, call, argument);
  return call;
}

function scopeArguments(scope: Scope, at: Name): Call["args"] {
  const owner = scope.find((each) => each.owner !== undefined)?.owner;
  const receiver = scope.find((each) => each.parent?.owner !== undefined)?.frame?.receiver;
  const module = at.id === "globals" || !scope.parent ? scope.module.value : undefined;
  const values = at.id === "super" ? [owner, receiver] : [module];
  return values.flatMap((value) => (value ? [{ value, at }] : []));
}

function addArgument(run: Evaluator, scope: Scope, call: Call, node: ArgumentNode): void {
  const at = node.value;
  const value = evaluate(run, scope, at);
  if (!node.spread) call.args.push({ value, at, name: node.name?.id, nameAt: node.name });
  else if (node.spread === "*") {
    const { items, gap } = iterate(run, value, at);
    for (const item of items) call.args.push({ value: item, at });
    call.gap ??= gap;
  } else if (value.kind === "dict") {
    for (const { key, value: item } of value.entries.values()) {
      call.args.push({ value: item, at: item.at, name: stringOf(key) ?? "", nameAt: key.at });
    }
    call.gap ??= value.gap;
  } else call.gap ??= unknownFrom(value, at);
}

const builtinName =
  /^([A-Z]\w*(Error|Exception|Warning|Exit|Interrupt|Iteration)|Exception|object|bytes|property|staticmethod|classmethod)$/;

function builtinNamed(run: Evaluator, scope: Scope, node: Name): Value {
  const name = `builtins.${node.id}`;
  if (run.library.callables.has(name) || builtinName.test(node.id))
    return externalNamed(run, name, node);
  if (node.id === "__path__") return attributeOf(run, scope.module.value, node.id, node);
  // Importing a package's module also makes it a variable of the package.
  const submodule = run.program.submodule(scope.module.value, node.id, node);
  if (submodule) return attributeOf(run, scope.module.value, node.id, node);
  if (node.id === "__package__") {
    const { name: own, folders } = scope.module.value;
    return newString(folders.length > 0 ? own : own.replace(/\.?[^.]*$/, ""), node);
  }
  return unknown(`${node.id} is not defined in the project`, node);
}

function evaluateDisplay(run: Evaluator, scope: Scope, node: Display): Value {
  const sequence = run.sequence(node.kind, [], node);
  for (const item of node.items) {
    if (item.kind !== "starred") addItem(run, sequence, evaluate(run, scope, item));
    else {
      const { items, gap } = iterate(run, evaluate(run, scope, item.value), item);
      for (const each of items) addItem(run, sequence, each);
      sequence.gap ??= gap;
    }
  }
  return sequence;
}

function evaluateParts(
  run: Evaluator,
  scope: Scope,
  parts: (string | Interpolation)[],
  at: Expression,
): Value {
  let text = "";
  let failure: Value | undefined;
  for (const part of parts) {
    if (typeof part === "string") {
      text += part;
      continue;
    }
    const value = evaluate(run, scope, part.value);
    const format = part.format ? stringOf(evaluateParts(run, scope, part.format, at)) : "";
    const piece =
      format === undefined ? undefined : formatValue(run, value, format, part.conversion);
    if (piece === undefined) failure ??= unknownFrom(value, part.value);
    else text += piece;
  }
  return failure ?? newString(text, at);
}

function evaluateLogical(run: Evaluator, scope: Scope, node: ExpressionOf<"logical">): Value {
  const stopsAt = node.operator === "or";
  const left = evaluate(run, scope, node.left);
  const truth = truthOf(left);
  if (truth !== undefined) return truth === stopsAt ? left : evaluate(run, scope, node.right);
  const cause = unknownFrom(left, node.left);
  const right = run.doubting(cause, () => evaluate(run, scope, node.right));
  return right.kind === "bool" && right.value === stopsAt ? right : cause;
}

function evaluateComparison(run: Evaluator, scope: Scope, node: ExpressionOf<"comparison">): Value {
  let left: Value | undefined;
  let result = bool(true, node);
  for (const [index, operand] of node.operands.entries()) {
    const right = evaluate(run, scope, operand);
    if (left) {
      const holds = compare(run, node.operators[index - 1] ?? "", left, right);
      if (holds === false) return bool(false, node);
      if (holds === undefined)
        result = unknownFrom(truthOf(left) === undefined ? left : right, node);
    }
    left = right;
  }
  return result;
}

function evaluateComprehension(run: Evaluator, outer: Scope, node: Comprehension): Value {
  const scope = new Scope(outer.module, run.epoch, outer);
  const result = node.form === "dict" ? run.dict(node) : run.sequence(node.form, [], node);
  const from = (index: number): void => {
    run.spend();
    const clause = node.clauses[index];
    if (!clause) {
      const key = node.key && evaluate(run, scope, node.key);
      const element = evaluate(run, scope, node.element);
      if (result.kind !== "dict") addItem(run, result, element);
      else if (key) setEntry(run, result, key, element);
      return;
    }
    const { target } = clause;
    const value = evaluate(run, scope, clause.value);
    if (!target) {
      const truth = truthOf(value);
      if (truth) from(index + 1);
      else if (truth === undefined)
        run.doubting(unknownFrom(value, clause.value), () => from(index + 1));
      return;
    }
    const turn = (item: Value): void => {
      assign(run, scope, target, item);
      from(index + 1);
    };
    const { items, gap } = iterate(run, value, clause.value);
    items.forEach(turn);
    if (gap) run.doubting(gap, () => turn(gap));
  };
  from(0);
  return result;
}

function evaluateYield(run: Evaluator, scope: Scope, node: ExpressionOf<"yield">): Value {
  const value = node.value ? evaluate(run, scope, node.value) : none(node);
  const { items, gap } = node.from ? iterate(run, value, node) : { items: [value], gap: undefined };
  const { frame } = scope;
  if (frame?.yielded) {
    for (const item of gap ? [...items, gap] : items) {
      frame.yields.push({ value: item, at: node, conditional: run.doubt !== undefined });
    }
    for (const item of items) addItem(run, frame.yielded, item);
    frame.yielded.gap ??= gap;
  }
  return unknownFrom(undefined, node);
}
