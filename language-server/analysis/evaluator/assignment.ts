/** Binds values to variables, attributes and items. */
import type { Place } from "../syntax/source.ts";
import type { Display, Expression, StatementOf } from "../syntax/tree.ts";
import { setAttribute } from "./attributes.ts";
import { eitherOf } from "./branches.ts";
import { extend, iterate, removeItem, setItem, updateDict } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import { evaluate } from "./expressions.ts";
import { evaluateAnnotation } from "./functions.ts";
import { operate } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { unknownFrom, type Value } from "./values.ts";

export function executeAssign(run: Evaluator, scope: Scope, node: StatementOf<"assign">): void {
  const value = node.value && evaluate(run, scope, node.value);
  const [first] = node.targets;
  if (scope.fields && node.annotation && first?.kind === "name") {
    const annotation = evaluateAnnotation(run, scope, node.annotation);
    const isShared = annotation.kind === "generic" ? annotation.base : annotation;
    if (isShared.kind !== "external" || isShared.name !== "typing.ClassVar") {
      scope.fields.push({
        name: first.id,
        at: first,
        annotation,
        annotationAt: node.annotation,
        default: value,
        conditional: run.doubt !== undefined && scope.epoch.serial < run.doubtSince,
      });
    }
  }
  if (value) for (const target of node.targets) assign(run, scope, target, value);
}

export function executeAugment(run: Evaluator, scope: Scope, node: StatementOf<"augment">): void {
  const target = evaluate(run, scope, node.target);
  const value = evaluate(run, scope, node.value);
  const inPlace = node.operator === (target.kind === "list" ? "+" : "|");
  if (inPlace && (target.kind === "list" || target.kind === "set"))
    extend(run, target, value, node);
  else if (inPlace && target.kind === "dict") updateDict(run, target, value);
  else assign(run, scope, node.target, operate(run, node.operator, target, value, node));
}

export function assign(run: Evaluator, scope: Scope, target: Expression, value: Value): void {
  switch (target.kind) {
    case "name": {
      const outer = scope.redirects?.get(target.id);
      if (outer) setVariable(run, outer, target.id, value);
      else scope.variables.set(target.id, value);
      return;
    }
    case "list":
    case "tuple":
      return unpack(run, scope, target, value);
    case "attribute":
      return setAttribute(run, evaluate(run, scope, target.object), target.name.id, value);
    case "subscript":
      return setItem(
        run,
        evaluate(run, scope, target.object),
        evaluate(run, scope, target.index),
        value,
      );
    default:
  }
}

/** Sets a variable of a scope other than the running one. */
export function setVariable(run: Evaluator, scope: Scope, name: string, value: Value): void {
  const { variables } = scope;
  run.change(
    scope,
    () => variables.set(name, value),
    (cause) => variables.set(name, eitherOf(variables.get(name), value, cause)),
  );
}

export function unbind(run: Evaluator, scope: Scope, target: Expression): void {
  if (target.kind === "name") scope.variables.delete(target.id);
  else if (target.kind === "tuple") for (const item of target.items) unbind(run, scope, item);
  else if (target.kind === "subscript") {
    removeItem(run, evaluate(run, scope, target.object), evaluate(run, scope, target.index));
  }
}

function unpack(run: Evaluator, scope: Scope, target: Display, value: Value): void {
  const { items, gap } = iterate(run, value, target);
  const star = target.items.findIndex(({ kind }) => kind === "starred");
  const extra = items.length - target.items.length;
  const fits = !gap && (star >= 0 ? extra >= -1 : extra === 0);
  const itemFor = (index: number, at: Place): Value => {
    if (fits && index === star) return run.list(items.slice(star, star + extra + 1), at);
    const item = fits ? items[star >= 0 && index > star ? index + extra : index] : undefined;
    return item ?? gap ?? unknownFrom(value, at);
  };
  for (const [index, each] of target.items.entries()) {
    assign(run, scope, each.kind === "starred" ? each.value : each, itemFor(index, each));
  }
}
