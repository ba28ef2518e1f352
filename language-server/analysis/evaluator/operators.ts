/** Arithmetic, and the operators that strings, containers and types borrow from it. */
import type { Place } from "../syntax/source.ts";
import { invokeMethod } from "./calls.ts";
import { contains, truthOf } from "./comparison.ts";
import { extend, updateDict } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import { limits } from "./limits.ts";
import { longRemainder } from "./long-integers.ts";
import { memberOf, numberOf, unwrapped } from "./read.ts";
import { formatPercent, newString } from "./text.ts";
import { bool, isOpaque, isSequence, unknown, unknownFrom } from "./values.ts";
import type { Sequence, Value } from "./values.ts";

const arithmetic: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "//": (a, b) => Math.floor(a / b),
  "%": (a, b) => a - b * Math.floor(a / b),
  "**": (a, b) => a ** b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
};

export function operateUnary(operator: string, operand: Value, at: Place): Value {
  const truth = operator === "not" ? truthOf(operand) : undefined;
  if (truth !== undefined) return bool(!truth, at);
  if ((operand.kind === "int" || operand.kind === "float") && operator !== "~") {
    return { kind: operand.kind, value: operator === "-" ? -operand.value : operand.value, at };
  }
  return operator === "~" && isOpaque(operand) ? operand : unknownFrom(operand, at);
}

export function operate(run: Evaluator, operator: string, a: Value, b: Value, at: Place): Value {
  const [left, right] = [unwrapped(a), unwrapped(b)];
  return (
    operateOnNumbers(operator, left, right, at) ??
    operateOnInstance(run, operator, left, right, at) ??
    operateOnText(run, operator, left, right, at) ??
    operateOnContainers(run, operator, left, right, at) ??
    run.behaviourOf(left)?.operate?.(left, operator, right, at) ??
    (operator === "|" ? unionOf(left, right, at) : undefined) ??
    unknownFrom(isOpaque(left) ? left : right, at)
  );
}

function operateOnNumbers(
  operator: string,
  left: Value,
  right: Value,
  at: Place,
): Value | undefined {
  const remainder = operator === "%" ? longRemainder(left, right) : undefined;
  if (remainder !== undefined) return { kind: "int", value: remainder, at };
  const [a, b] = [numberOf(left), numberOf(right)];
  const value = a === undefined || b === undefined ? undefined : arithmetic[operator]?.(a, b);
  if (value === undefined || !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) return undefined;
  const isFloat =
    operator === "/" || left.kind === "float" || right.kind === "float" || !Number.isInteger(value);
  return { kind: isFloat ? "float" : "int", value, at };
}

const methodNames: Record<string, string> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "truediv",
  "|": "or",
  "&": "and",
  ">>": "rshift",
  "<<": "lshift",
};

function operateOnInstance(
  run: Evaluator,
  operator: string,
  left: Value,
  right: Value,
  at: Place,
): Value | undefined {
  const attempt = (self: Value, method: string, other: Value): Value | undefined =>
    self.kind === "instance" && memberOf(self.class, method)
      ? invokeMethod(run, self, method, [other], at)
      : undefined;
  const name = methodNames[operator] ?? "";
  return attempt(left, `__${name}__`, right) ?? attempt(right, `__r${name}__`, left);
}

function operateOnText(
  run: Evaluator,
  operator: string,
  left: Value,
  right: Value,
  at: Place,
): Value | undefined {
  if (left.kind !== "str") return undefined;
  if (operator === "+" && right.kind === "str") return newString(left.value + right.value, at);
  if (operator === "%") return formatPercent(run, left.value, right, at);
  if (operator !== "*" || right.kind !== "int") return undefined;
  if (left.value.length * right.value > limits.size) return unknown("the string is too long", at);
  return newString(left.value.repeat(Math.max(0, right.value)), at);
}

function operateOnContainers(
  run: Evaluator,
  operator: string,
  left: Value,
  right: Value,
  at: Place,
): Value | undefined {
  if (operator === "|" && (left.kind === "dict" || right.kind === "dict")) {
    const dict = run.dict(at);
    for (const each of [left, right]) updateDict(run, dict, each);
    return dict;
  }
  const known = isSequence(left) ? left : isSequence(right) ? right : undefined;
  if (!known) return undefined;
  if (operator === "+" || operator === "|") {
    const joined = run.sequence(operator === "|" ? "set" : known.kind, [], at);
    for (const each of [left, right]) extend(run, joined, each, at);
    return joined;
  }
  if (known !== left) return undefined;
  if (operator === "-" || operator === "&")
    return filterBy(run, known, right, operator === "&", at);
  if (operator !== "*" || right.kind !== "int" || known.items.length * right.value > limits.size)
    return undefined;
  const copies = known.items.length === 0 ? 0 : Math.max(0, right.value);
  return run.sequence(known.kind, Array<Value[]>(copies).fill(known.items).flat(), at, known.gap);
}

function filterBy(run: Evaluator, set: Sequence, other: Value, wanted: boolean, at: Place): Value {
  const verdicts = set.items.map((item) => contains(run, other, item));
  const gap = set.gap ?? (verdicts.includes(undefined) ? unknownFrom(other, at) : undefined);
  return run.sequence(
    "set",
    set.items.filter((_, index) => verdicts[index] === wanted),
    at,
    gap,
  );
}

function unionOf(left: Value, right: Value, at: Place): Value | undefined {
  const options = [left, right].flatMap((each) => (each.kind === "union" ? each.options : [each]));
  const isType = ({ kind }: Value): boolean =>
    ["external", "class", "generic", "none"].includes(kind);
  return options.some(isType) && options.length < limits.callDepth
    ? { kind: "union", options, at }
    : undefined;
}
