/** Reads plain data out of values and calls. Whatever is not of the asked kind gives nothing. */
import type { Place } from "../syntax/source.ts";
import type { Expression } from "../syntax/tree.ts";
import { isSequence } from "./values.ts";
import type { Argument, Call, ClassValue, Dict, Field, Sequence, Value } from "./values.ts";

/** The argument given by this keyword, or else at this position. */
export function argumentOf(call: Call, name: string, position?: number): Argument | undefined {
  for (const argument of call.args) if (argument.name === name) return argument;
  const positional = position === undefined ? undefined : call.args[position];
  return positional?.name === undefined ? positional : undefined;
}

/** An argument's value. `None` counts as not given, as it does throughout Dagster. */
export function given(call: Call, name: string, position?: number): Value | undefined {
  const value = argumentOf(call, name, position)?.value;
  return value?.kind === "none" ? undefined : value;
}

export function positionals(call: Call): Value[] {
  return call.args.filter(({ name }) => name === undefined).map(({ value }) => value);
}

/** A member of an enum that mixes in `str` or `int` acts as its value. */
export function unwrapped(value: Value): Value {
  if (value.kind !== "instance" || value.class.form !== "enum") return value;
  const mixes = value.class.externalBases.some((base) => /\.(str|int|StrEnum|IntEnum)$/.test(base));
  return (mixes && value.attributes.get("value")) || value;
}

export function stringOf(value: Value | undefined): string | undefined {
  const plain = value && unwrapped(value);
  return plain?.kind === "str" ? plain.value : undefined;
}

export function numberOf(value: Value | undefined): number | undefined {
  const plain = value && unwrapped(value);
  if (plain?.kind === "bool") return Number(plain.value);
  return plain?.kind === "int" || plain?.kind === "float" ? plain.value : undefined;
}

export function booleanOf(value: Value | undefined): boolean | undefined {
  return value?.kind === "bool" ? value.value : undefined;
}

/** The known items of a list, tuple or set. */
export function itemsOf(value: Value | undefined): Value[] {
  return isSequence(value) ? value.items : [];
}

/** The known strings among a sequence's items. */
export function stringsOf(value: Value | undefined): string[] {
  return itemsOf(value).flatMap((item) => stringOf(item) ?? []);
}

export function entryOf(dict: Value | undefined, key: string): Value | undefined {
  return dict?.kind === "dict" ? dict.entries.get(`s${key}`)?.value : undefined;
}

/** A dict's entries whose keys are known strings. */
export function namedEntries(
  dict: Value | undefined,
): { name: string; key: Value; value: Value }[] {
  if (dict?.kind !== "dict") return [];
  return [...dict.entries.values()].flatMap(({ key, value }) => {
    const name = stringOf(key);
    return name === undefined ? [] : [{ name, key, value }];
  });
}

/** Whether it is a container that holds nothing but what is listed. */
export function isWhole(
  value: Value | undefined,
): value is (Sequence | Dict) & { gap?: undefined } {
  return (isSequence(value) || value?.kind === "dict") && !value.gap;
}

/** Where an item is written in its list, which for a variable is not where its value was made. */
export function placeOfItem(sequence: Sequence, index: number): Place {
  const node = sequence.at as Expression;
  const isLiteral = node.kind === sequence.kind && node.items.length === sequence.items.length;
  return (isLiteral ? node.items[index] : sequence.items[index]?.at) ?? sequence.at;
}

/** Inherited fields first, as Pydantic and dataclasses order them. */
export function fieldsOf(type: ClassValue): Field[] {
  const all = type.lineage.toReversed().flatMap(({ fields }) => fields);
  return [...new Map(all.map((field) => [field.name, field])).values()];
}

export function memberOf(type: ClassValue, name: string): Value | undefined {
  return type.lineage.find(({ members }) => members.has(name))?.members.get(name);
}

/** Whether every one of the results is known. */
export function allKnown<Item>(items: (Item | undefined)[]): items is Item[] {
  return !items.includes(undefined);
}
