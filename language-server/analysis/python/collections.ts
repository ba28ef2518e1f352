/** The methods of lists, sets and dicts, and `collections`. A method's receiver is its first argument. */
import { newClass } from "../evaluator/classes.ts";
import { areEqual, contains } from "../evaluator/comparison.ts";
import {
  addItem,
  extend,
  itemAt,
  leaveGap,
  markChanged,
  removeItem,
  replaceItems,
  setEntry,
  updateDict,
} from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { operate } from "../evaluator/operators.ts";
import { given, numberOf, positionals, stringOf, stringsOf } from "../evaluator/read.ts";
import { external, int, isSequence, none, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, Dict, Model, Sequence, Value } from "../evaluator/values.ts";
import { sortItems } from "./iteration.ts";
import { itemsAt, unreadable, within, type Models } from "./models.ts";

/** A method that gives nothing returns `None`. */
type Method<Self> = (run: Evaluator, self: Self, args: Value[], call: Call) => unknown;

function methods<Self extends Value>(
  isSelf: (value: Value) => value is Self,
  table: Record<string, Method<Self>>,
): Models {
  const model =
    (method: Method<Self>): Model =>
    (run, call) => {
      const [self, ...args] = positionals(call);
      if (!self || !isSelf(self)) return unreadable(call);
      return (method(run, self, args, call) as Value | undefined) ?? none(call.at);
    };
  return Object.fromEntries(Object.entries(table).map(([name, method]) => [name, model(method)]));
}

const setOperation =
  (operator: string): Method<Sequence> =>
  (run, self, args, call) =>
    args.reduce((result, other) => operate(run, operator, result, other, call.at), self);

const add: Method<Sequence> = (run, self, [item]) => item && addItem(run, self, item);

const addAll: Method<Sequence> = (run, self, args, call) => {
  for (const other of args) extend(run, self, other, call.at);
};

const remove: Method<Sequence> = (run, self, [item = self], call) => {
  const index = self.items.findIndex((each) => areEqual(run, each, item));
  if (index >= 0) replaceItems(run, self, self.items.toSpliced(index, 1));
  else if (contains(run, self, item) === undefined) leaveGap(run, self, unreadable(call));
};

const pop: Method<Sequence> = (run, self, [index], call) => {
  const position = index ?? int(-1, call.at);
  const item = itemAt(run, self, position, call.at);
  removeItem(run, self, position);
  return item;
};

const sequenceMethods = methods(isSequence, {
  append: add,
  add,
  extend: addAll,
  update: addAll,
  remove,
  discard: remove,
  union: setOperation("|"),
  difference: setOperation("-"),
  intersection: setOperation("&"),
  insert(run, self, [index, item]) {
    if (item) replaceItems(run, self, self.items.toSpliced(numberOf(index) ?? 0, 0, item));
  },
  pop,
  index(run, self, [item = self], call) {
    const index = self.items.findIndex((each) => areEqual(run, each, item));
    return self.gap ?? (index >= 0 ? int(index, call.at) : unreadable(call));
  },
  sort: (run, self, _, call) =>
    replaceItems(run, self, sortItems(run, self.items, call) ?? self.items),
  reverse: (run, self) => replaceItems(run, self, self.items.toReversed()),
  clear: (run, self) => replaceItems(run, self, []),
  copy: (run, self, _, call) => run.sequence(self.kind, [...self.items], call.at, self.gap),
});

/** A deque stands as a list that has these too. */
const dequeMethods = methods(isSequence, {
  popleft: (run, self, _, call) => pop(run, self, [int(0, call.at)], call),
  appendleft(run, self, [item]) {
    if (item) replaceItems(run, self, [item, ...self.items]);
  },
  extendleft(run, self, _, call) {
    const { items, gap } = itemsAt(run, call, 1);
    replaceItems(run, self, [...items.toReversed(), ...self.items]);
    if (gap) leaveGap(run, self, gap);
  },
  rotate(run, self, [steps], call) {
    const count = steps ? numberOf(steps) : 1;
    const cut = -(count ?? 0) % self.items.length;
    replaceItems(run, self, [...self.items.slice(cut), ...self.items.slice(0, cut)]);
    if (count === undefined) leaveGap(run, self, unreadable(call));
  },
});

const view =
  (pick: (run: Evaluator, key: Value, value: Value) => Value): Method<Dict> =>
  (run, self, _, call) =>
    run.list(
      [...self.entries.values()].map(({ key, value }) => pick(run, key, value)),
      call.at,
      self.gap,
    );

function lookUp(run: Evaluator, self: Dict, [key = self, fallback]: Value[], call: Call): Value {
  const present = contains(run, self, key);
  if (present === undefined) return self.gap ?? unknownFrom(key, call.at);
  return present ? itemAt(run, self, key, call.at) : (fallback ?? none(call.at));
}

function fill(run: Evaluator, dict: Dict, sources: Value[], call: Call): Dict {
  for (const other of sources) updateDict(run, dict, other);
  for (const { name, nameAt, at, value } of call.args) {
    if (name !== undefined) setEntry(run, dict, str(name, nameAt ?? at), value);
  }
  if (call.gap) markChanged(run, dict, call.gap);
  return dict;
}

const dictMethods = methods((value) => value.kind === "dict", {
  get: lookUp,
  keys: view((_, key) => key),
  values: view((_, __, value) => value),
  items: view((run, key, value) => run.sequence("tuple", [key, value], key.at)),
  update: (run, self, args, call) => void fill(run, self, args, call),
  copy: (run, self, _, call) => fill(run, run.dict(call.at), [self], call),
  setdefault(run, self, args, call) {
    const value = lookUp(run, self, args, call);
    if (args[0] && !contains(run, self, args[0])) setEntry(run, self, args[0], value);
    return value;
  },
  pop(run, self, args, call) {
    const value = lookUp(run, self, args, call);
    if (args[0]) removeItem(run, self, args[0]);
    return value;
  },
  clear(run, self) {
    for (const { key } of [...self.entries.values()]) removeItem(run, self, key);
  },
});

const newDict: Model = (run, call) => fill(run, run.dict(call.at), positionals(call), call);

export const collections: Models = {
  ...within("builtins.list", sequenceMethods),
  ...within("builtins.list", dequeMethods),
  ...within("builtins.tuple", sequenceMethods),
  ...within("builtins.set", sequenceMethods),
  ...within("builtins.dict", dictMethods),
  "builtins.dict": newDict,
  "builtins.dict.fromkeys"(run, call) {
    const { items, gap } = itemsAt(run, call, 0);
    const dict = run.dict(call.at, gap);
    for (const key of items) setEntry(run, dict, key, positionals(call)[1] ?? none(call.at));
    return dict;
  },
  "collections.deque"(run, call) {
    if (given(call, "maxlen", 1) ?? given(call, "iterable")) return call;
    const { items, gap } = itemsAt(run, call, 0);
    return run.list([...items], call.at, gap);
  },
  "collections.OrderedDict": newDict,
  "types.MappingProxyType": newDict,
  "collections.defaultdict"(run, call) {
    const [factory, ...sources] = positionals(call);
    return fill(run, { ...run.dict(call.at), factory }, sources, call);
  },
  "collections.namedtuple"(run, call) {
    const [name, fields] = [stringOf(given(call, "typename", 0)), given(call, "field_names", 1)];
    if (name === undefined || given(call, "defaults")) return call;
    const { at } = call;
    const type = newClass(run, name, at, [external("typing.NamedTuple", at)]);
    for (const field of stringOf(fields)?.split(/[\s,]+/) ?? stringsOf(fields)) {
      type.fields.push({
        name: field,
        at,
        annotation: external("typing.Any", at),
        annotationAt: at,
      });
    }
    return type;
  },
};
