/** What the models of Dagster's API share. */
import { iterate, type Items } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { given, stringOf } from "../evaluator/read.ts";
import { native, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import type { Definition } from "./model.ts";

/** Makes a definition from a decorator's arguments, and the function under it if that is known. */
export type Decorate = (run: Evaluator, call: Call, fn: FunctionValue | undefined) => Value;

// Whatever these are given by position is what they decorate, even if it cannot be read.
const hasOnlyKeywords = /^dagster\.((graph_|observable_source_)?asset|op|graph|job)$/;

/** A decorator that may be used bare, called with options, or called with a function and options. */
export function decorator(decorate: Decorate): Model {
  const apply = (run: Evaluator, options: Call, target: Value | undefined): Value =>
    (options.result = decorate(run, options, target?.kind === "function" ? target : undefined));
  return (run, call) => {
    const [first, ...rest] = call.args;
    const takesFunction =
      first &&
      first.name === undefined &&
      (first.value.kind === "function" || hasOnlyKeywords.test(call.name));
    if (takesFunction) return apply(run, { ...call, args: rest }, first.value);
    return native((inner, use) => apply(inner, call, use.args[0]?.value), call.at);
  };
}

export function define<Made extends Definition>(run: Evaluator, definition: Made): Made {
  run.unit.definitions.push(definition);
  if (run.stack.length > 0) definition.madeIn ??= run.stack.map(({ call }) => call);
  return definition;
}

/** The fields that every definition has. */
export function made(
  call: Call,
  fn?: FunctionValue,
  nameAt?: Place,
): Pick<Definition, "at" | "call" | "fn" | "description"> {
  const description = stringOf(given(call, "description")) ?? fn?.doc;
  return { at: fn?.node.name ?? nameAt ?? call.at, call, fn, description };
}

/** The `name` argument, else the default. Nothing if it is given but cannot be read. */
export function nameFrom(
  call: Call,
  fallback: string | undefined,
  position?: number,
): string | undefined {
  const name = given(call, "name", position);
  return name ? stringOf(name) : call.gap ? undefined : fallback;
}

/** The call as if its positional arguments had been given by these keywords. */
export function withKeywords(call: Call, keywords: string[]): Call {
  const args = call.args.map((each, index) => ({ ...each, name: each.name ?? keywords[index] }));
  return { ...call, args };
}

/** The items of an optional argument. */
export function itemsGiven(run: Evaluator, call: Call, name: string, position?: number): Items {
  const value = given(call, name, position);
  return value ? iterate(run, value, value.at) : { items: [], gap: call.gap };
}

/** The items, and after them the gap as an opaque item. */
export function withGap({ items, gap }: Items): Value[] {
  return gap ? [...items, gap] : items;
}

/** A method that gives the object back, for all that is modelled of it. */
export function returning(self: Value, at: Place): Value {
  return native(() => self, at);
}

/** An unknown that stands for definitions, so that a loader does not pass over it. */
export function unreadableDefinition(cause: Value | undefined, call: Call): Value {
  return { ...unknownFrom(cause, call.at), at: call.at, maybe: call };
}

/** A copy of an asset or job that also carries this dict of resources. */
export function bindResources(value: Value, resources: Value): Value {
  // It now carries its IO manager, so the location need not.
  if (value.kind === "spec") return { ...value, ioManagerKey: undefined };
  if (value.kind !== "assets" && value.kind !== "job") return value;
  return { ...value, boundResources: [...(value.boundResources ?? []), resources] };
}

export function bindingResources(self: Value, at: Place): Value {
  return native((_, call) => bindResources(self, call.args[0]?.value ?? call), at);
}

export function nameAttribute(
  { name }: { name: string | undefined },
  at: Place,
): Value | undefined {
  return name === undefined ? undefined : str(name, at);
}
