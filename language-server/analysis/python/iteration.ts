/** The built-in functions that go through iterables, and `itertools`. All of them are eager here. */
import { invoke } from "../evaluator/calls.ts";
import { areEqual, orderOf, truthOf } from "../evaluator/comparison.ts";
import { addItem, iterate, type Items } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { limits } from "../evaluator/limits.ts";
import { operate } from "../evaluator/operators.ts";
import { allKnown, booleanOf, given, numberOf, positionals } from "../evaluator/read.ts";
import { bool, int, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Sequence, Value } from "../evaluator/values.ts";
import { itemsAt, numberAt, unreadable, within, type Models } from "./models.ts";

const collect =
  (kind: Sequence["kind"]): Model =>
  (run, call) => {
    const { items, gap } = itemsAt(run, call, 0);
    if (kind !== "set") return run.sequence(kind, items, call.at, gap);
    const set = run.sequence(kind, [], call.at, gap);
    for (const item of items) addItem(run, set, item);
    return set;
  };

/** `any` stops at a true item, and `all` at a false one. */
const stoppingAt =
  (stop: boolean): Model =>
  (run, call) => {
    const { items, gap } = itemsAt(run, call, 0);
    const truths = items.map(truthOf);
    if (truths.includes(stop)) return bool(stop, call.at);
    return gap ?? (allKnown(truths) ? bool(!stop, call.at) : unknownFrom(undefined, call.at));
  };

const extreme =
  (index: 0 | -1): Model =>
  (run, call) => {
    const values = positionals(call);
    const { items, gap } =
      values.length > 1 ? { items: values, gap: call.gap } : itemsAt(run, call, 0);
    return gap ?? sortItems(run, items, call)?.at(index) ?? unreadable(call);
  };

/** By the call's `key` and `reverse`. Gives nothing if the order cannot be known. */
export function sortItems(run: Evaluator, items: Value[], call: Call): Value[] | undefined {
  const key = given(call, "key");
  const sign = booleanOf(given(call, "reverse")) ? -1 : 1;
  const keyed = items.map((item) => ({ item, by: key ? invoke(run, key, [item], call.at) : item }));
  const sorted = keyed.toSorted((a, b) => sign * (orderOf(run, a.by, b.by) ?? 0));
  const isOrdered = sorted.every(
    ({ by }, index) => index === 0 || orderOf(run, by, sorted[index - 1]?.by ?? by) !== undefined,
  );
  return isOrdered ? sorted.map(({ item }) => item) : undefined;
}

function allItems(
  run: Evaluator,
  values: Value[],
  call: Call,
): { lists: Value[][]; gap: Items["gap"] } {
  const all = values.map((value) => iterate(run, value, call.at));
  return { lists: all.map(({ items }) => items), gap: call.gap ?? all.find(({ gap }) => gap)?.gap };
}

function zipped(run: Evaluator, values: Value[], call: Call): Items & { rows: Value[][] } {
  const { lists, gap } = allItems(run, values, call);
  const length = lists.length > 0 ? Math.min(...lists.map((list) => list.length)) : 0;
  const rows = Array.from({ length }, (_, index) => lists.flatMap((list) => list[index] ?? []));
  return { rows, items: rows.map((row) => run.sequence("tuple", row, call.at)), gap };
}

export const iteration: Models = {
  ...within<Model>("builtins", {
    list: collect("list"),
    iter: collect("list"),
    tuple: collect("tuple"),
    set: collect("set"),
    frozenset: collect("set"),
    any: stoppingAt(true),
    all: stoppingAt(false),
    min: extreme(0),
    max: extreme(-1),
    range(run, call) {
      const numbers = positionals(call).map(numberOf);
      if (!allKnown(numbers) || call.gap) return unreadable(call);
      const [from = 0, to = 0, step = 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
      const length = Math.max(0, Math.ceil((to - from) / step));
      if (!(length <= limits.size)) return unknown("the range is too long", call.at);
      run.spend(length);
      return run.list(
        Array.from({ length }, (_, index) => int(from + index * step, call.at)),
        call.at,
      );
    },
    enumerate(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      const first = numberAt(call, "start", 1, 0);
      if (first === undefined) return unreadable(call);
      const pair = (item: Value, index: number): Value =>
        run.sequence("tuple", [gap ?? int(first + index, call.at), item], call.at);
      return run.list(items.map(pair), call.at, gap);
    },
    zip(run, call) {
      // One iterator that is given twice takes turns with itself.
      if (new Set(positionals(call)).size < positionals(call).length) return unreadable(call);
      const { items, gap } = zipped(run, positionals(call), call);
      return gap ?? run.list(items, call.at);
    },
    map(run, call) {
      const [fn, ...values] = positionals(call);
      const { rows, gap } = zipped(run, values, call);
      return fn
        ? run.list(
            rows.map((row) => invoke(run, fn, row, call.at)),
            call.at,
            gap,
          )
        : unreadable(call);
    },
    filter(run, call) {
      const test = given(call, "function", 0);
      const { items, gap } = itemsAt(run, call, 1);
      const truths = items.map((item) => truthOf(test ? invoke(run, test, [item], call.at) : item));
      return run.list(
        items.filter((_, index) => truths[index]),
        call.at,
        gap ?? (allKnown(truths) ? undefined : unreadable(call)),
      );
    },
    reversed(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      return run.list(items.reverse(), call.at, gap);
    },
    sorted(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      const sorted = sortItems(run, items, call);
      return run.list(sorted ?? items, call.at, gap ?? (sorted ? undefined : unreadable(call)));
    },
    sum(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      const all = gap ? [...items, gap] : items;
      return all.reduce(
        (total, item) => operate(run, "+", total, item, call.at),
        given(call, "start", 1) ?? int(0, call.at),
      );
    },
    next(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      const [source, fallback] = positionals(call);
      // Only a fresh iterator is sure to be at its first item.
      const isFresh = source?.at === call.args[0]?.at;
      return gap ?? (isFresh ? (items[0] ?? fallback) : undefined) ?? unreadable(call);
    },
  }),

  ...within<Model>("itertools", {
    chain(run, call) {
      const { lists, gap } = allItems(run, positionals(call), call);
      return run.list(lists.flat(), call.at, gap);
    },
    "chain.from_iterable"(run, call) {
      const outer = itemsAt(run, call, 0);
      const { lists, gap } = allItems(run, outer.items, call);
      return run.list(lists.flat(), call.at, outer.gap ?? gap);
    },
    pairwise(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      const pairs = items
        .slice(1)
        .map((_, index) => run.sequence("tuple", items.slice(index, index + 2), call.at));
      return gap ?? run.list(pairs, call.at);
    },
    groupby(run, call) {
      const { items, gap } = itemsAt(run, call, 0);
      const keyOf = given(call, "key", 1);
      const groups: { key: Value; members: Value[] }[] = [];
      for (const item of items) {
        const key = keyOf ? invoke(run, keyOf, [item], call.at) : item;
        const last = groups.at(-1);
        const continues = last ? areEqual(run, last.key, key) : false;
        if (continues === undefined) return unknownFrom(key, call.at);
        if (continues) last?.members.push(item);
        else groups.push({ key, members: [item] });
      }
      const pairs = groups.map(({ key, members }) =>
        run.sequence("tuple", [key, run.list(members, call.at)], call.at),
      );
      return gap ?? run.list(pairs, call.at);
    },
    product(run, call) {
      if (given(call, "repeat")) return unreadable(call);
      const { lists, gap } = allItems(run, positionals(call), call);
      run.spend(lists.reduce((count, list) => count * Math.max(1, list.length), 1));
      const rows = lists.reduce<Value[][]>(
        (heads, list) => heads.flatMap((head) => list.map((item) => [...head, item])),
        [[]],
      );
      return run.list(
        rows.map((row) => run.sequence("tuple", row, call.at)),
        call.at,
        gap,
      );
    },
  }),

  "functools.reduce"(run, call) {
    const [fn, , initial] = positionals(call);
    const { items, gap } = itemsAt(run, call, 1);
    const [first, ...rest] = initial ? [initial, ...items] : items;
    if (!fn || !first || gap) return gap ?? unreadable(call);
    return rest.reduce((total, item) => invoke(run, fn, [total, item], call.at), first);
  },
};
