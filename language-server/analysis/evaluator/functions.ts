/** Defines the project's own functions, and runs them. */
import { cleanDoc } from "../syntax/strings.ts";
import type { Expression, FunctionNode, Statement } from "../syntax/tree.ts";
import { attributeOf } from "./attributes.ts";
import { eitherOf } from "./branches.ts";
import { setEntry } from "./containers.ts";
import { Evaluator } from "./evaluator.ts";
import { evaluate } from "./expressions.ts";
import { limits } from "./limits.ts";
import type { Program } from "./program.ts";
import { Scope, type Frame } from "./scope.ts";
import { executeBlock, withinLimits } from "./statements.ts";
import { Unit, type Trace } from "./unit.ts";
import {
  isOpaque,
  none,
  str,
  unknown,
  unknownFrom,
  type Argument,
  type Call,
  type FunctionValue,
  type Value,
} from "./values.ts";

export function defineFunction(run: Evaluator, scope: Scope, node: FunctionNode): FunctionValue {
  const parameters = node.parameters.map((parameter) => ({
    name: parameter.name.id,
    at: parameter.name,
    node: parameter,
    annotation: parameter.annotation && evaluateAnnotation(run, scope, parameter.annotation),
    default: parameter.default && evaluate(run, scope, parameter.default),
  }));
  return {
    kind: "function",
    name: node.name.id,
    at: node.name,
    doc: docOf(node.body),
    node,
    closure: scope.fields ? (scope.parent ?? scope) : scope,
    parameters,
    returns: node.returns && evaluateAnnotation(run, scope, node.returns),
    decorators: [],
    obscured: false,
    binding: "instance",
  };
}

export function docOf([first]: Statement[]): string | undefined {
  return first?.kind === "expression" && first.value.kind === "str"
    ? cleanDoc(first.value.value)
    : undefined;
}

export function evaluateAnnotation(run: Evaluator, scope: Scope, node: Expression): Value {
  if (node.kind !== "str") return evaluate(run, scope, node);
  const [head = "", ...rest] = node.value.split(".");
  if (!/^[\w.]+$/.test(node.value)) return unknown("the annotation is quoted", node);
  const { source, start, end } = node;
  const first = evaluate(run, scope, { kind: "name", source, start, end, id: head });
  return rest.reduce((object, name) => attributeOf(run, object, name, node), first);
}

export function callFunction(run: Evaluator, fn: FunctionValue, call: Call): Value {
  if (run.stack.length >= limits.callDepth) {
    // Recursion that branches would come here billions of times.
    run.spend(limits.steps / 100);
    return unknown("calls are nested too deeply", call.at);
  }
  if (run.doubt && isCircling(run, call)) return run.doubt;
  const scope = bindArguments(run, fn, call);
  run.stack.push({ call, doubtSince: run.doubtSince });
  let frame: Frame;
  try {
    frame = runBody(run, fn, scope, call.args[0]?.value);
  } finally {
    run.stack.pop();
  }
  const { returns, yielded } = frame;
  if (yielded) return yielded;
  const [first, ...others] = returns;
  if (!first) return unknown(`${fn.node.name.id}() raises an exception here`, call.at);
  const cause = unknown(`what ${fn.node.name.id}() returns depends on something unknown`, call.at);
  return others.reduce((result, { value }) => eitherOf(result, value, cause), first.value);
}

/**
 * A walk over unknown data calls itself in every arm, and would never end. Once it has run in
 * doubt, which marks all that it may change, another round on the same unknowns says nothing new.
 */
function isCircling({ stack, doubtSince }: Evaluator, { callee, args }: Call): boolean {
  const isAlike = ({ value }: Argument, other: Argument | undefined): boolean =>
    value === other?.value || (!!other && isOpaque(value) && isOpaque(other.value));
  const rounds = stack.filter(
    ({ call }) =>
      call.callee === callee &&
      call.args.length === args.length &&
      args.every((each, index) => isAlike(each, call.args[index])),
  );
  return new Set([doubtSince, ...rounds.map((round) => round.doubtSince)]).size > 2;
}

/** Evaluates a body with placeholders for arguments. It changes nothing outside itself. */
export function traceFunction(program: Program, fn: FunctionValue): Trace {
  const unit = new Unit();
  unit.isolated = true;
  const run = new Evaluator(program, unit);
  const scope = new Scope(fn.closure.module, run.epoch, fn.closure);
  for (const parameter of fn.parameters) {
    scope.variables.set(parameter.name, { kind: "placeholder", parameter, at: parameter.at });
  }
  withinLimits(run, fn.at, () => runBody(run, fn, scope, undefined));
  return { fn, unit, returns: scope.frame?.returns ?? [], yields: scope.frame?.yields ?? [] };
}

function runBody(
  run: Evaluator,
  fn: FunctionValue,
  scope: Scope,
  receiver: Value | undefined,
): Frame {
  const yielded = fn.node.isGenerator ? run.list([], fn.at) : undefined;
  const frame: Frame = (scope.frame = { receiver, returns: [], yields: [], yielded });
  run.containingDoubt(() => {
    if (executeBlock(run, scope, fn.node.body) !== "next") return;
    frame.returns.push({ value: none(fn.at), at: fn.at, conditional: run.doubt !== undefined });
  });
  return frame;
}

function bindArguments(run: Evaluator, fn: FunctionValue, call: Call): Scope {
  const scope = new Scope(fn.closure.module, run.epoch, fn.closure);
  const positional = call.args.filter(({ name }) => name === undefined);
  const keywords = call.args.filter(({ name }) => name !== undefined);
  for (const parameter of fn.parameters) {
    const { name, node } = parameter;
    let value: Value | undefined;
    if (node.form === "*") {
      value = run.sequence(
        "tuple",
        positional.splice(0).map((each) => each.value),
        call.at,
        call.gap,
      );
    } else if (node.form === "**") {
      value = run.dict(call.at, call.gap);
      for (const each of keywords)
        setEntry(run, value, str(each.name ?? "", each.nameAt ?? each.at), each.value);
    } else {
      const index = keywords.findIndex((each) => each.name === name);
      const argument =
        index >= 0
          ? keywords.splice(index, 1)[0]
          : node.form === "plain"
            ? positional.shift()
            : undefined;
      value = argument?.value ?? call.gap ?? parameter.default;
    }
    scope.variables.set(name, value ?? unknownFrom(undefined, call.at));
  }
  return scope;
}
