/** What the models of Python's library share. */
import { newClass } from "../evaluator/classes.ts";
import { iterate, setEntry, type Items } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, numberOf, positionals, stringOf } from "../evaluator/read.ts";
import { newString } from "../evaluator/text.ts";
import {
  bool,
  external,
  int,
  isOpaque,
  native,
  none,
  str,
  unknownFrom,
  type Call,
  type Dict,
  type Model,
  type Unknown,
  type Value,
} from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";

export type Models = Record<string, Model>;

/** Puts a module's or class's name before each of its members. */
export function within<Entry>(
  owner: string,
  members: Record<string, Entry>,
): Record<string, Entry> {
  return Object.fromEntries(
    Object.entries(members).map(([name, entry]) => [`${owner}.${name}`, entry]),
  );
}

/** The result of a call that cannot be worked out, blamed on its first unknown argument. */
export function unreadable(call: Call): Unknown {
  return call.gap ?? unknownFrom(call.args.find(({ value }) => isOpaque(value))?.value, call.at);
}

export type Plain = string | number | boolean | null | undefined | Plain[];

/** Arrays become lists, `null` is `None`, and `undefined` is unknown. */
export function fromPlain(run: Evaluator, plain: Plain, call: Call): Value {
  if (plain === undefined) return unreadable(call);
  if (plain === null) return none(call.at);
  if (typeof plain === "string") return newString(plain, call.at);
  if (typeof plain === "number") return int(plain, call.at);
  if (typeof plain === "boolean") return bool(plain, call.at);
  return run.list(
    plain.map((item) => fromPlain(run, item, call)),
    call.at,
  );
}

/** A model of a function whose positional arguments are all strings or paths. */
export function onStrings(compute: (...texts: string[]) => Plain): Model {
  return (run, call) => {
    const texts = positionals(call).map(pathOf);
    const isComplete = allKnown(texts) && texts.length >= compute.length && !call.gap;
    return isComplete ? fromPlain(run, compute(...texts), call) : unreadable(call);
  };
}

export function pathOf(value: Value | undefined): string | undefined {
  return value?.kind === "path" ? value.path : stringOf(value);
}

/** The items of the argument at this position. A missing argument has none. */
export function itemsAt(run: Evaluator, call: Call, position: number): Items {
  const value = positionals(call)[position];
  return value ? iterate(run, value, call.at) : { items: [], gap: call.gap };
}

/** Gives `fallback` if the argument is not given, and nothing if it is not a known number. */
export function numberAt(
  call: Call,
  name: string,
  position: number,
  fallback: number,
): number | undefined {
  const value = given(call, name, position);
  return value ? numberOf(value) : fallback;
}

export const firstArgument: Model = (_, call) => call.args[0]?.value ?? unreadable(call);

export function objectWith(members: Record<string, Model | Value>, at: Place): Value {
  const entries = Object.entries(members).map(
    ([name, member]) => [name, typeof member === "function" ? native(member, at) : member] as const,
  );
  return { kind: "object", attributes: Object.fromEntries(entries), at };
}

export function dictFrom(
  run: Evaluator,
  entries: Iterable<readonly [string, Value]>,
  at: Place,
): Dict {
  const dict = run.dict(at);
  for (const [name, value] of entries) setEntry(run, dict, str(name, at), value);
  return dict;
}

export function namedTuple(run: Evaluator, fields: [string, Value][], at: Place): Value {
  const type = newClass(run, "tuple", at, [external("typing.NamedTuple", at)]);
  return { kind: "instance", class: type, attributes: new Map(fields), at, epoch: run.epoch };
}
