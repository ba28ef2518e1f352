/** Decorators and helpers for functions and records: `functools`, `dataclasses`, Pydantic, `copy`. */
import { attributeOf } from "../evaluator/attributes.ts";
import { callValue, forward, newCall } from "../evaluator/calls.ts";
import { contains } from "../evaluator/comparison.ts";
import { itemAt, setEntry } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { operate } from "../evaluator/operators.ts";
import { fieldsOf, given, namedEntries, positionals, stringOf } from "../evaluator/read.ts";
import { coerce, modelFrom } from "../evaluator/records.ts";
import { isSequence, native } from "../evaluator/values.ts";
import type { Call, Instance, Model, Value } from "../evaluator/values.ts";
import { rebind } from "./builtins.ts";
import { dictFrom, firstArgument, objectWith, unreadable, within, type Models } from "./models.ts";

/** A decorator that may be used bare or called with options. */
const optionallyCalled =
  (decorate: Model): Model =>
  (run, call) => {
    const kind = positionals(call)[0]?.kind;
    return kind === "function" || kind === "class"
      ? decorate(run, call)
      : native(decorate, call.at);
  };

const unchanged = optionallyCalled(firstArgument);

/** Equal arguments give the very same result, so a cached factory defines each thing once. */
const cached = optionallyCalled((run, outer) => {
  const [fn] = positionals(outer);
  if (fn?.kind !== "function") return fn ?? outer;
  const results = run.dict(outer.at);
  const wrapper = native((inner, call) => {
    const key = inner.sequence(
      "tuple",
      call.args.map(({ value }) => value),
      call.at,
    );
    if (contains(inner, results, key)) return itemAt(inner, results, key, call.at);
    const result = forward(inner, fn, [], call);
    // Sharing anything else would only tie its callers' modules together, and slow down edits.
    if ("call" in result && result.kind !== "instance") setEntry(inner, results, key, result);
    return result;
  }, outer.at);
  return { ...fn, wrapper };
});

const dataclass = optionallyCalled((_, call) => {
  const [type] = positionals(call);
  if (type?.kind === "class") type.form = "dataclass";
  return type ?? call;
});

const keywordsOf = (call: Call): [string, Value][] =>
  call.args.flatMap(({ name, value }): [string, Value][] =>
    name === undefined ? [] : [[name, value]],
  );

function changed(run: Evaluator, self: Instance, changes: [string, Value][]): Instance {
  return {
    ...self,
    attributes: new Map([...self.attributes, ...changes]),
    call: undefined,
    epoch: run.epoch,
  };
}

const replace: Model = (run, call) => {
  const [self] = positionals(call);
  return self?.kind === "instance" && !call.gap
    ? changed(run, self, keywordsOf(call))
    : unreadable(call);
};

/** Rebuilds the containers in a value. With `flatten`, records in it become dicts. */
function rebuilt(run: Evaluator, value: Value, flatten: boolean): Value {
  run.spend();
  const inner = (item: Value): Value => rebuilt(run, item, flatten);
  if (isSequence(value))
    return run.sequence(value.kind, value.items.map(inner), value.at, value.gap);
  if (value.kind === "dict") {
    const dict = run.dict(value.at, value.gap);
    for (const entry of value.entries.values()) setEntry(run, dict, entry.key, inner(entry.value));
    return dict;
  }
  if (value.kind !== "instance" || value.class.form === "enum") return value;
  const attributes = [...value.attributes].map(([name, item]): [string, Value] => [
    name,
    inner(item),
  ]);
  if (!flatten) return changed(run, value, attributes);
  const fields = new Set(fieldsOf(value.class).map(({ name }) => name));
  return dictFrom(
    run,
    attributes.filter(([name]) => fields.has(name)),
    value.at,
  );
}

const asDict: Model = (run, call) => {
  const [self, option] = call.args;
  return self && !option ? rebuilt(run, self.value, true) : unreadable(call);
};

const validate: Model = (run, call) => {
  const [type, dict] = positionals(call);
  return type?.kind === "class" && dict?.kind === "dict"
    ? modelFrom(run, type, dict)
    : unreadable(call);
};

const binary =
  (operator: string): Model =>
  (run, call) => {
    const [a, b] = positionals(call);
    return a && b ? operate(run, operator, a, b, call.at) : unreadable(call);
  };

const getter =
  (get: (run: Evaluator, object: Value, key: Value) => Value): Model =>
  (_, outer) =>
    native((run, call) => {
      const [[key, more], [object]] = [positionals(outer), positionals(call)];
      return object && key && !more ? get(run, object, key) : unreadable(call);
    }, outer.at);

export const objects: Models = {
  ...within<Model>("functools", {
    cache: cached,
    lru_cache: cached,
    cached_property: rebind("property"),
    wraps: (_, outer) =>
      native((__, call) => {
        const [[original], [wrapper]] = [positionals(outer), positionals(call)];
        if (original?.kind !== "function" || !wrapper) return wrapper ?? call;
        return { ...original, wrapper, obscured: false };
      }, outer.at),
    update_wrapper(_, call) {
      const [wrapper, original] = [given(call, "wrapper", 0), given(call, "wrapped", 1)];
      if (original?.kind !== "function" || !wrapper) return wrapper ?? call;
      const alike = { ...original, wrapper: { ...wrapper }, obscured: false };
      return wrapper.kind === "function" ? Object.assign(wrapper, alike) : wrapper;
    },
    partial: (_, outer) =>
      native((run, call) => {
        const [callee, ...bound] = outer.args;
        const kept = bound.filter(
          ({ name }) => name === undefined || !call.args.some((each) => each.name === name),
        );
        const args = [...kept, ...call.args].sort(
          (a, b) => Number(a.name !== undefined) - Number(b.name !== undefined),
        );
        return callee
          ? callValue(run, {
              ...newCall(run, callee.value, args, call.at),
              gap: outer.gap ?? call.gap,
            })
          : call;
      }, outer.at),
  }),
  "abc.abstractmethod": unchanged,
  "contextlib.contextmanager": unchanged,
  "enum.unique": unchanged,
  "typing.override": unchanged,
  "typing.final": unchanged,
  "typing.cast": (_, call) => given(call, "val", 1) ?? unreadable(call),

  "dataclasses.dataclass": dataclass,
  "pydantic.dataclass": dataclass,
  "attrs.define": dataclass,
  "attrs.frozen": dataclass,
  "attr.define": dataclass,
  "dataclasses.replace": replace,
  "dataclasses.asdict": asDict,
  "typing.NamedTuple._replace": replace,
  "typing.NamedTuple._asdict": asDict,
  "types.SimpleNamespace": (_, call) => objectWith(Object.fromEntries(keywordsOf(call)), call.at),

  ...within<Model>("pydantic.BaseModel", {
    model_validate: validate,
    parse_obj: validate,
    model_dump: asDict,
    dict: asDict,
    model_copy(run, call) {
      const [self] = positionals(call);
      const changes = namedEntries(given(call, "update")).map(
        ({ name, value }): [string, Value] => [name, value],
      );
      return self?.kind === "instance" ? changed(run, self, changes) : unreadable(call);
    },
  }),
  "pydantic.TypeAdapter": (_, outer) =>
    objectWith(
      {
        validate_python(run, call) {
          const [[type], [value]] = [positionals(outer), positionals(call)];
          return type && value ? coerce(run, type, value) : unreadable(call);
        },
      },
      outer.at,
    ),

  "copy.deepcopy": (run, call) => rebuilt(run, firstArgument(run, call), false),
  "copy.copy": (run, call) => rebuilt(run, firstArgument(run, call), false),
  "operator.add": binary("+"),
  "operator.or_": binary("|"),
  "operator.itemgetter": getter((run, object, key) => itemAt(run, object, key, key.at)),
  "operator.attrgetter": getter((run, object, key) =>
    attributeOf(run, object, stringOf(key) ?? "", key.at),
  ),
};
