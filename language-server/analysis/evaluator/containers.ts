/** Reads and changes lists, tuples, sets and dicts. A change that may not happen leaves a gap. */
import type { Place } from "../syntax/source.ts";
import { attributeOf, setAttribute } from "./attributes.ts";
import { eitherOf } from "./branches.ts";
import { invoke, invokeMethod } from "./calls.ts";
import { enumMembers } from "./classes.ts";
import { contains, hashOf } from "./comparison.ts";
import type { Evaluator } from "./evaluator.ts";
import { allKnown, memberOf, numberOf, stringOf, unwrapped } from "./read.ts";
import { isOpaque, isSequence, str, unknownFrom } from "./values.ts";
import type { Dict, Sequence, Unknown, Value } from "./values.ts";

export interface Items {
  items: Value[];
  /** Set if there may be more. */
  gap?: Unknown | undefined;
}

export function iterate(run: Evaluator, iterable: Value, at: Place): Items {
  const value = unwrapped(iterable);
  if (isSequence(value)) {
    run.spend(value.items.length >> 4);
    return { items: [...value.items], gap: value.gap };
  }
  if (value.kind === "dict") {
    run.spend(value.entries.size >> 4);
    return { items: [...value.entries.values()].map(({ key }) => key), gap: value.gap };
  }
  if (value.kind === "str") {
    run.spend(value.value.length >> 2);
    return { items: Array.from(value.value, (letter) => str(letter, at)) };
  }
  if (value.kind === "class" && value.form === "enum") return { items: enumMembers(value) };
  if (value.kind === "instance" && value.class.form === "namedtuple")
    return { items: [...value.attributes.values()] };
  const iterates =
    value.kind === "object"
      ? "__iter__" in value.attributes
      : value.kind === "instance" && memberOf(value.class, "__iter__");
  const inner = iterates ? invokeMethod(run, value, "__iter__", [], at) : value;
  if (isSequence(inner)) return iterate(run, inner, at);
  run.behaviourOf(inner)?.takenApart?.(run, inner, at);
  // A library's call may stand for definitions, and whoever reports the gap wants to know.
  return {
    items: [],
    gap:
      inner.kind === "call"
        ? { ...unknownFrom(inner, inner.at), maybe: inner }
        : unknownFrom(inner, at),
  };
}

export function addItem(run: Evaluator, sequence: Sequence, item: Value): void {
  run.change(
    sequence,
    () => {
      if (sequence.kind !== "set" || !contains(run, sequence, item)) sequence.items.push(item);
    },
    (cause) => (sequence.gap = { ...cause, maybe: item }),
  );
}

export function extend(run: Evaluator, sequence: Sequence, iterable: Value, at: Place): void {
  const { items, gap } = iterate(run, iterable, at);
  run.spend(items.length);
  for (const item of items) addItem(run, sequence, item);
  if (gap) leaveGap(run, sequence, gap);
}

export function setEntry(run: Evaluator, dict: Dict, key: Value, value: Value): void {
  const hash = hashOf(run, key);
  if (hash === undefined) return leaveGap(run, dict, { ...unknownFrom(key, key.at), maybe: value });
  const old = dict.entries.get(hash);
  run.change(
    dict,
    () => dict.entries.set(hash, { key: old?.key ?? key, value }),
    (cause) => {
      if (old) dict.entries.set(hash, { key: old.key, value: eitherOf(old.value, value, cause) });
      else dict.gap = { ...cause, maybe: value };
    },
  );
}

/** From another dict, or from pairs. */
export function updateDict(run: Evaluator, dict: Dict, other: Value): void {
  const { items, gap } = iterate(run, other, other.at);
  run.spend(items.length);
  if (other.kind === "dict") {
    for (const { key, value } of [...other.entries.values()]) setEntry(run, dict, key, value);
  } else {
    for (const pair of items) {
      const [key, value] = iterate(run, pair, pair.at).items;
      if (key && value) setEntry(run, dict, key, value);
      else leaveGap(run, dict, unknownFrom(pair, pair.at));
    }
  }
  if (gap) leaveGap(run, dict, gap);
}

export function leaveGap(run: Evaluator, container: Sequence | Dict, gap: Unknown): void {
  const mark = (): unknown => (container.gap ??= gap);
  run.change(container, mark, mark);
}

/** For a container that code which we cannot read may have changed. */
export function markChanged(run: Evaluator, value: Value, cause: Unknown): void {
  if (value.kind === "list" || value.kind === "set" || value.kind === "dict")
    leaveGap(run, value, cause);
}

/** Replaces a list's items. If that may not happen, only those that stay either way are kept. */
export function replaceItems(run: Evaluator, sequence: Sequence, items: Value[]): void {
  run.spend(items.length >> 4);
  run.change(
    sequence,
    () => (sequence.items = items),
    (cause) => {
      const staying = new Set(items);
      sequence.items = sequence.items.filter((item) => staying.has(item));
      sequence.gap ??= cause;
    },
  );
}

export function itemAt(run: Evaluator, container: Value, index: Value, at: Place): Value {
  const object = unwrapped(run.opened(container));
  const name = stringOf(index);
  if (object.kind === "dict") return entryAt(run, object, index, at);
  if (object.kind === "class" && object.form === "enum" && name !== undefined)
    return attributeOf(run, object, name, at);
  const hasMethod =
    object.kind === "object" ||
    (object.kind === "instance" && memberOf(object.class, "__getitem__"));
  if (hasMethod) return invokeMethod(run, object, "__getitem__", [index], at);
  const position = numberOf(index);
  const isTuple = object.kind === "instance" && object.class.form === "namedtuple";
  if (isSequence(object) || object.kind === "str" || isTuple) {
    const { items, gap } = isSequence(object) ? object : iterate(run, object, at);
    if (position === undefined || gap) return gap ?? unknownFrom(index, at);
    return items.at(position) ?? run.fail("IndexError", "the index is out of range", at);
  }
  if (object.kind === "unknown") return object;
  run.behaviourOf(object)?.takenApart?.(run, object, at);
  return {
    kind: "generic",
    base: object,
    args: index.kind === "tuple" ? index.items : [index],
    at,
  };
}

function entryAt(run: Evaluator, dict: Dict, key: Value, at: Place): Value {
  const hash = hashOf(run, key);
  if (hash === undefined) return unknownFrom(key, at);
  const found = dict.entries.get(hash)?.value ?? dict.gap;
  if (found) return found;
  if (!dict.factory) return run.fail("KeyError", `${stringOf(key) ?? "the key"} is not set`, at);
  const value = invoke(run, dict.factory, [], at);
  setEntry(run, dict, key, value);
  return value;
}

/** `bounds` are the start, stop and step. */
export function sliceOf(
  run: Evaluator,
  container: Value,
  bounds: (Value | undefined)[],
  at: Place,
): Value {
  const object = unwrapped(container);
  const numbers = bounds.map((bound) => (!bound || bound.kind === "none" ? null : numberOf(bound)));
  const { items, gap } = iterate(run, object, at);
  const [from = null, to = null, step = null] = numbers;
  if (gap || !allKnown(numbers) || step === 0)
    return (
      gap ??
      unknownFrom(
        bounds.find((bound) => bound && isOpaque(bound)),
        at,
      )
    );
  const flip = (bound: number | null): number | undefined =>
    bound === null ? undefined : -1 - bound;
  const picked = (
    (step ?? 1) > 0
      ? items.slice(from ?? 0, to ?? undefined)
      : items.toReversed().slice(flip(from), flip(to))
  ).filter((_, index) => index % (step ?? 1) === 0);
  if (object.kind === "str") return str(picked.map(stringOf).join(""), at);
  return run.sequence(isSequence(object) ? object.kind : "tuple", picked, at);
}

export function setItem(run: Evaluator, object: Value, index: Value, value: Value): void {
  if (object.kind === "dict") setEntry(run, object, index, value);
  else if (object.kind === "list") {
    const position = numberOf(index);
    const fits = position !== undefined && object.items.at(position) !== undefined;
    replaceItems(run, object, fits ? object.items.with(position, value) : []);
    if (!fits) leaveGap(run, object, unknownFrom(index, index.at));
  } else if (object.kind === "object")
    invokeMethod(run, object, "__setitem__", [index, value], index.at);
  else if (object.kind === "instance") {
    if (memberOf(object.class, "__setitem__"))
      invokeMethod(run, object, "__setitem__", [index, value], index.at);
    else setAttribute(run, object, stringOf(index) ?? "", value);
  }
}

export function removeItem(run: Evaluator, object: Value, index: Value): void {
  const position = numberOf(index);
  const hash = hashOf(run, index);
  if (object.kind === "list" && position !== undefined) {
    replaceItems(run, object, object.items.toSpliced(position, 1));
  } else if (object.kind === "dict" && hash !== undefined) {
    run.change(
      object,
      () => object.entries.delete(hash),
      (cause) => {
        if (object.entries.delete(hash)) object.gap ??= cause;
      },
    );
  } else markChanged(run, object, unknownFrom(index, index.at));
}
