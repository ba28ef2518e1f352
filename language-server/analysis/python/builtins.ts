/** Python's built-in functions, but for those that go through iterables. */
import {
  findAttribute,
  isClosed,
  bindMember,
  inheritedMethod,
  setAttribute,
} from "../evaluator/attributes.ts";
import { truthOf } from "../evaluator/comparison.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { variablesOf } from "../evaluator/imports.ts";
import { numberOf, positionals, stringOf } from "../evaluator/read.ts";
import { fillFields } from "../evaluator/records.ts";
import { displayText, formatValue, reprText } from "../evaluator/text.ts";
import { external, isOpaque, isSequence, native, none, str } from "../evaluator/values.ts";
import type { FunctionValue, Model, ModuleValue, Value } from "../evaluator/values.ts";
import {
  dictFrom,
  fromPlain,
  itemsAt,
  objectWith,
  onStrings,
  unreadable,
  within,
  type Plain,
} from "./models.ts";

/** A model of a function of one value. */
const onValue =
  (compute: (run: Evaluator, value: Value) => Plain): Model =>
  (run, call) => {
    const [value] = positionals(call);
    return fromPlain(run, value && compute(run, value), call);
  };

export const rebind =
  (binding: FunctionValue["binding"]): Model =>
  (_, call) => {
    const [fn] = positionals(call);
    return fn?.kind === "function" ? { ...fn, binding } : call;
  };

const setattr: Model = (run, call) => {
  const [object, name, value] = positionals(call);
  if (object && name && value) setNamed(run, object, name, value);
  return none(call.at);
};

export const builtins = within<Model>("builtins", {
  str(run, call) {
    const [value = str("", call.at)] = positionals(call);
    return value.kind === "str" ? value : fromPlain(run, displayText(run, value), call);
  },
  repr: onValue(reprText),
  bool: onValue((_, value) => truthOf(value)),
  int: onValue((_, value) => {
    const text = stringOf(value);
    const number =
      text !== undefined && /^\s*-?\d{1,15}\s*$/.test(text) ? Number(text) : numberOf(value);
    return number === undefined ? undefined : Math.trunc(number);
  }),
  float(_, call) {
    const [argument] = positionals(call);
    const value = numberOf(argument) ?? Number(stringOf(argument));
    return Number.isFinite(value) ? { kind: "float", value, at: call.at } : unreadable(call);
  },
  chr: onValue((_, value) =>
    value.kind === "int" && value.value >= 0 && value.value <= 0x10ffff
      ? String.fromCodePoint(value.value)
      : undefined,
  ),
  ord: onStrings((text) => text.codePointAt(0)),
  format(run, call) {
    const [value, format = str("", call.at)] = positionals(call);
    return fromPlain(
      run,
      value && format.kind === "str" ? formatValue(run, value, format.value) : undefined,
      call,
    );
  },
  len(run, call) {
    const [value] = positionals(call);
    const { items, gap } = isSequence(value) ? value : itemsAt(run, call, 0);
    return gap ?? fromPlain(run, items.length, call);
  },
  print: (_, call) => none(call.at),
  callable: onValue((_, value) =>
    isOpaque(value)
      ? undefined
      : ["function", "native", "class", "assets", "op"].includes(value.kind),
  ),

  isinstance(run, call) {
    const [value, type] = positionals(call);
    return fromPlain(run, value && type && isInstance(run, value, type), call);
  },
  issubclass(run, call) {
    const [child, parent] = positionals(call);
    return fromPlain(
      run,
      child?.kind === "class" && parent?.kind === "class"
        ? child.lineage.includes(parent)
        : undefined,
      call,
    );
  },
  type(_, call) {
    const [value, bases] = positionals(call);
    if (value?.kind === "instance") return value.class;
    return value && !bases && value.kind in builtinTypes
      ? external(`builtins.${value.kind}`, call.at)
      : unreadable(call);
  },

  getattr(run, call) {
    const [object, name, fallback] = positionals(call);
    const text = stringOf(name);
    if (!object || text === undefined) return unreadable(call);
    return (
      findAttribute(run, object, text, call.at) ??
      (isClosed(object) ? fallback : undefined) ??
      unreadable(call)
    );
  },
  hasattr(run, call) {
    const [object, name] = positionals(call);
    const text = stringOf(name);
    if (!object || text === undefined || isOpaque(object)) return unreadable(call);
    const found = findAttribute(run, object, text, call.at) !== undefined;
    return fromPlain(run, found || isClosed(object) ? found : undefined, call);
  },
  setattr,
  "object.__setattr__": setattr,
  vars(run, call) {
    const [object] = positionals(call);
    if (object?.kind === "module") return dictFrom(run, variablesOf(run, object), call.at);
    return object?.kind === "instance"
      ? dictFrom(run, object.attributes, call.at)
      : unreadable(call);
  },
  dir: onValue((run, value) =>
    value.kind === "module" ? [...variablesOf(run, value).keys()].sort() : undefined,
  ),
  // The evaluator passes the calling module as the argument.
  globals(_, call) {
    const [module] = positionals(call);
    return module?.kind === "module" ? globalsOf(module, call.at) : unreadable(call);
  },
  // And here the method's class and receiver.
  super(run, call) {
    const [owner, receiver] = positionals(call);
    const type = receiver?.kind === "instance" ? receiver.class : receiver;
    if (owner?.kind !== "class" || type?.kind !== "class" || !receiver) return unreadable(call);
    const members: Record<string, Value> = {};
    for (const name of owner.members.keys()) {
      const inherited = inheritedMethod(run, type, receiver, name, call.at);
      if (inherited) members[name] = inherited;
    }
    const initialize = native((inner, init) => {
      if (receiver.kind === "instance" && type.form) fillFields(inner, receiver, init);
      return none(init.at);
    }, call.at);
    if (!("__init__" in members)) members.__init__ = initialize;
    for (const base of type.lineage.slice(type.lineage.indexOf(owner) + 1).toReversed()) {
      for (const [name, member] of base.members) {
        const isProperty = member.kind === "function" && member.binding === "property";
        if (!isProperty || owner.members.has(name))
          members[name] = bindMember(run, member, receiver, call.at);
      }
    }
    return objectWith(members, call.at);
  },
  property: rebind("property"),
  staticmethod: rebind("static"),
  classmethod: rebind("class"),
});

/** A value that is stored under an unknown name still gets one, so that loaders come across it. */
function setNamed(run: Evaluator, object: Value, name: Value, value: Value): void {
  setAttribute(run, object, stringOf(name) ?? `<${run.program.nextSerial()}>`, value);
}

function globalsOf(module: ModuleValue, at: Value["at"]): Value {
  const asDict = (run: Evaluator): Value => dictFrom(run, variablesOf(run, module), at);
  const viaDict =
    (name: string): Model =>
    (run, call) => {
      const method = findAttribute(run, asDict(run), name, at);
      return method?.kind === "native" ? method.invoke(run, call) : unreadable(call);
    };
  return objectWith(
    {
      __setitem__(run, call) {
        const [name, value] = positionals(call);
        if (name && value) setNamed(run, module, name, value);
        return none(at);
      },
      update(run, call) {
        const [dict] = positionals(call);
        if (dict?.kind === "dict")
          for (const { key, value } of dict.entries.values()) setNamed(run, module, key, value);
        return none(at);
      },
      __getitem__: viaDict("get"),
      __iter__: viaDict("keys"),
      get: viaDict("get"),
      items: viaDict("items"),
      values: viaDict("values"),
      copy: asDict,
    },
    at,
  );
}

const iterable = ["Iterable", "Collection"];
const builtinTypes: Record<string, string[]> = {
  none: ["NoneType"],
  bool: ["bool", "int"],
  int: ["int"],
  float: ["float"],
  str: ["str", "Sequence", ...iterable],
  list: ["list", "List", "Sequence", ...iterable],
  tuple: ["tuple", "Sequence", ...iterable],
  set: ["set", "frozenset", "Set", ...iterable],
  dict: ["dict", "Dict", "Mapping", ...iterable],
  function: ["Callable", "FunctionType"],
  class: ["type", "Callable"],
  module: ["ModuleType"],
};

function isInstance(run: Evaluator, value: Value, type: Value): boolean | undefined {
  const options = isSequence(type) ? type.items : type.kind === "union" ? type.options : undefined;
  if (options) {
    const results = options.map((option) => isInstance(run, value, option));
    return results.includes(true) || (results.includes(undefined) ? undefined : false);
  }
  if (isOpaque(value)) {
    // What a library's class makes is one of those, and no built-in container.
    if (value.kind !== "call" || !/\.[A-Z]\w*$/.test(value.name) || type.kind !== "external")
      return undefined;
    return (
      value.name === type.name ||
      (/^builtins\.|^dagster\.(Assets|Job|Schedule|Sensor)Definition$/.test(type.name)
        ? false
        : undefined)
    );
  }
  if (type.kind === "class") return value.kind === "instance" && value.class.lineage.includes(type);
  if (type.kind !== "external") return undefined;
  if (value.kind === "instance") {
    const { externalBases } = value.class;
    return (
      externalBases.includes(type.name) ||
      (externalBases.length > 0 && !type.name.startsWith("builtins.") ? undefined : false)
    );
  }
  const names = builtinTypes[value.kind] ?? run.behaviourOf(value)?.types?.(value);
  return names?.includes(type.name.replace(/.*\./, ""));
}
