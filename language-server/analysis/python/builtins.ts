/** Python's built-in functions, but for those that go through iterables. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import {
  bindMember,
  findAttribute,
  inheritedMethod,
  isClosed,
  setAttribute,
} from "../evaluator/attributes.ts";
import { contains, hashOf, truthOf } from "../evaluator/comparison.ts";
import type { Evaluator, Library } from "../evaluator/evaluator.ts";
import { variablesOf } from "../evaluator/imports.ts";
import { hexadecimalOf } from "../evaluator/long-integers.ts";
import { given, numberOf, positionals, stringOf } from "../evaluator/read.ts";
import { fillFields } from "../evaluator/records.ts";
import { displayText, formatValue, reprText } from "../evaluator/text.ts";
import { external, isOpaque, isSequence, native, none, str, unknown } from "../evaluator/values.ts";
import type { FunctionValue, Model, ModuleValue, Value } from "../evaluator/values.ts";
import {
  dictFrom,
  firstArgument,
  fromPlain,
  itemsAt,
  objectWith,
  onStrings,
  unreadable,
  within,
  type Plain,
} from "./models.ts";
import { builtinTypes, isInstance } from "./types.ts";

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

const moduleVariables: Model = (_, call) => {
  const [module] = positionals(call);
  return module?.kind === "module" ? globalsOf(module, call.at) : unreadable(call);
};

export const builtins = within<Model>("builtins", {
  str(run, call) {
    const [value = str("", call.at)] = positionals(call);
    return value.kind === "str" ? value : fromPlain(run, displayText(run, value), call);
  },
  repr: onValue(reprText),
  bool: onValue((_, value) => truthOf(value)),
  int(run, call) {
    const long = hexadecimalOf(call);
    if (long !== undefined)
      return long <= Number.MAX_SAFE_INTEGER ? fromPlain(run, Number(long), call) : call;
    const [value, base] = [positionals(call)[0], given(call, "base", 1)];
    const text = stringOf(value)?.trim();
    if (text !== undefined && !base && /^$|[a-z.]/i.test(text))
      return run.fail("ValueError", `"${text}" is not an integer`, call.at);
    const number = text !== undefined && /^-?\d{1,15}$/.test(text) ? Number(text) : numberOf(value);
    return fromPlain(run, number === undefined || base ? undefined : Math.trunc(number), call);
  },
  id: onValue(hashOf),
  exec(run, call) {
    run.unit.gaps.push(unknown("exec() may define anything", call.at));
    return none(call.at);
  },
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
    if (object?.kind === "module") return globalsOf(object, call.at);
    return object?.kind === "instance"
      ? dictFrom(run, object.attributes, call.at)
      : unreadable(call);
  },
  dir: onValue((run, value) =>
    value.kind === "module" ? [...variablesOf(run, value).keys()].sort() : undefined,
  ),
  // The evaluator passes the calling module as the argument.
  globals: moduleVariables,
  locals: moduleVariables,
  // And here the method's class and receiver.
  super(run, call) {
    const [owner, receiver] = positionals(call);
    const type = receiver?.kind === "instance" ? receiver.class : receiver;
    if (owner?.kind !== "class" || type?.kind !== "class" || !receiver) return unreadable(call);
    const members: Record<string, Value> = {};
    const modelled = modelledMethods(run.library.callables);
    for (const name of [
      ...owner.members.keys(),
      ...type.externalBases.flatMap((base) => modelled.get(base) ?? []),
    ]) {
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

/** The names of the modelled members of each library class. */
const modelledMethods = cachedBy((callables: Library["callables"]) => {
  const methods = new Map<string, string[]>();
  for (const name of callables.keys())
    addTo(methods, name.replace(/\.\w+$/, ""), name.replace(/.*\./, ""));
  return methods;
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
      __contains__: (run, call) =>
        fromPlain(run, contains(run, asDict(run), firstArgument(run, call)), call),
      get: viaDict("get"),
      keys: viaDict("keys"),
      items: viaDict("items"),
      values: viaDict("values"),
      copy: asDict,
    },
    at,
  );
}
