/** dlt's resources and transformers, as far as their names go. No resource's body is run. */
import { setAttribute } from "../evaluator/attributes.ts";
import { newClass } from "../evaluator/classes.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { given, positionals } from "../evaluator/read.ts";
import { bool, external, native, none, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { FunctionValue, Instance, Model, Value } from "../evaluator/values.ts";
import { firstArgument, type Models } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";

/** An instance, so that the project may set its attributes. */
export function newInstance(run: Evaluator, type: string, at: Place): Instance {
  const own = newClass(run, type, at, [external(`dlt.${type}`, at)]);
  // The evaluator looks for these on the class, and then calls the instance's own.
  if (type === "DltResource")
    for (const name of ["__call__", "__or__"]) own.members.set(name, none(at));
  return { kind: "instance", class: own, attributes: new Map(), at, epoch: run.epoch };
}

export const isDlt = (value: Value | undefined, type: string): value is Instance =>
  value?.kind === "instance" && value.class.externalBases.includes(`dlt.${type}`);

type Facts = Record<string, Value | undefined>;

// These only change what the resource yields.
const returningItself =
  "add_filter add_limit add_map add_step add_yield_map bind parallelize".split(" ");

/** `parent` is the resource that a transformer reads. */
export function newResource(run: Evaluator, facts: Facts, at: Place): Instance {
  const self = newInstance(run, "DltResource", at);
  const { attributes } = self;
  const { name = unknownFrom(undefined, at), parent } = facts;
  const all: Facts = {
    selected: bool(true, at),
    ...facts,
    name: name.kind === "function" ? unknown("its name is computed for each call", at) : name,
    is_transformer: bool(!!parent, at),
  };
  all.table_name ??= all.name;
  for (const [key, value] of Object.entries(all)) if (value) attributes.set(key, value);
  const methods: Models = {
    ...Object.fromEntries(returningItself.map((method): [string, Model] => [method, () => self])),
    __call__: (inner) => copyOf(inner, self, {}),
    with_name: (inner, call) =>
      copyOf(inner, self, {
        name: given(call, "new_name", 0),
        parent: attributes.has("parent")
          ? unknown("dlt renames the resource that it reads", at)
          : undefined,
      }),
    __or__(inner, call) {
      const other = firstArgument(inner, call);
      if (isDlt(other, "DltResource")) return copyOf(inner, other, { parent: self });
      return other.kind === "function" ? self : unknownFrom(other, call.at);
    },
    apply_hints(inner, call) {
      const hint = given(call, "table_name", 0) ?? call.gap;
      if (hint) setAttribute(inner, self, "table_name", hint);
      return self;
    },
  };
  for (const [method, model] of Object.entries(methods)) attributes.set(method, native(model, at));
  return self;
}

export function copyOf(run: Evaluator, { attributes, at }: Instance, changes: Facts): Instance {
  const kept = ["name", "table_name", "parent", "selected", "description", "source_name"];
  const facts = Object.fromEntries(kept.map((name) => [name, attributes.get(name)]));
  // A table with no name of its own follows that of the resource.
  if (facts.table_name === facts.name) facts.table_name = undefined;
  return newResource(run, { ...facts, selected: facts.selected ?? bool(true, at), ...changes }, at);
}

/** `dlt.resource` and `dlt.transformer` take a function, some data, or options for a decorator. */
export const resourceMaker =
  (isTransformer: boolean): Model =>
  (run, call) => {
    const make = (inner: Evaluator, data: Value): Value => {
      const fn = data.kind === "function" ? data : undefined;
      const awaited = isTransformer ? unknown("nothing is piped into it", call.at) : undefined;
      const facts = {
        name: given(call, "name") ?? call.gap ?? nameOf(fn),
        table_name: given(call, "table_name") ?? call.gap,
        selected: given(call, "selected") ?? bool(true, call.at),
        parent: given(call, "data_from") ?? awaited,
        description: fn?.doc === undefined ? undefined : str(fn.doc, fn.at),
      };
      return newResource(inner, facts, fn?.at ?? call.at);
    };
    const [data] = positionals(call);
    return data
      ? make(run, data)
      : native((inner, use) => make(inner, firstArgument(inner, use)), call.at);
  };

export const nameOf = (fn: FunctionValue | undefined): Value | undefined =>
  fn?.name === undefined ? undefined : str(fn.name, fn.at);
