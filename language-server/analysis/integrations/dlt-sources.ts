/** dlt's sources: the resources that each holds, and which of them are selected. */
import { decorator, withGap } from "../dagster/modelling.ts";
import { setAttribute } from "../evaluator/attributes.ts";
import { forward, invokeMethod } from "../evaluator/calls.ts";
import { truthOf } from "../evaluator/comparison.ts";
import { addItem, itemAt, leaveGap, replaceItems } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, positionals, stringOf } from "../evaluator/read.ts";
import { bool, isSequence, native, none, unknownFrom } from "../evaluator/values.ts";
import type { Call, Dict, Model, Sequence, Value } from "../evaluator/values.ts";
import { dictFrom, firstArgument, unreadable, type Models } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";
import { copyOf, isDlt, nameOf, newInstance, newResource } from "./dlt-resources.ts";

// What each source holds, selected or not. Anything but a resource there is one that was not read.
const contents = new WeakMap<Value, Sequence>();

export function newSource(run: Evaluator, name: Value, data: Value, at: Place): Value {
  const self = newInstance(run, "DltSource", at);
  const adopt = (inner: Evaluator, item: Value): Value => {
    const facts = { source_name: name };
    if (isDlt(item, "DltResource")) return copyOf(inner, item, facts);
    return item.kind === "function" && !item.obscured
      ? newResource(inner, { ...facts, name: nameOf(item) }, item.at)
      : unknownFrom(item, at);
  };
  const { items, gap } = isSequence(data) ? data : { items: [data], gap: undefined };
  const resources = run.list([], at, gap);
  contents.set(self, resources);
  const add = (inner: Evaluator, item: Value): void => {
    const own = adopt(inner, item);
    const key = resourceName(own);
    const old = key === undefined ? undefined : self.attributes.get(key);
    if (isDlt(old, "DltResource"))
      replaceItems(
        inner,
        resources,
        resources.items.map((each) => (each === old ? own : each)),
      );
    else addItem(inner, resources, own);
    if (key !== undefined && (!old || isDlt(old, "DltResource")))
      setAttribute(inner, self, key, own);
  };
  const selected: Model = (inner) => byName(inner, selectedResources(self), at);
  const clone = (inner: Evaluator, newName = name): Value =>
    newSource(inner, newName, resources, at);
  const members: Record<string, Value> = {
    name,
    resources: resourceDict(run, resources, add, selected),
    add_limit: native(() => self, at),
    parallelize: native(() => self, at),
    clone: native((inner, call) => clone(inner, given(call, "with_name", 0)), at),
    with_resources: native((inner, call) => {
      const copy = clone(inner);
      select(inner, contents.get(copy) ?? resources, call);
      return copy;
    }, at),
  };
  for (const [key, value] of Object.entries(members)) self.attributes.set(key, value);
  self.class.members.set("selected_resources", property(selected, at));
  for (const item of items) add(run, item);
  return self;
}

const property = (read: Model, at: Place): Value => ({ ...native(read, at), isProperty: true });

const resourceName = (value: Value): string | undefined =>
  isDlt(value, "DltResource") ? stringOf(value.attributes.get("name")) : undefined;

function byName(run: Evaluator, resources: Value[], at: Place): Dict {
  const named = resources.flatMap((each) => {
    const name = resourceName(each);
    return name === undefined ? [] : [[name, each] as const];
  });
  const gap = named.length < resources.length ? unknownFrom(undefined, at) : undefined;
  return { ...dictFrom(run, named, at), gap };
}

/** A source's `resources`. */
function resourceDict(
  run: Evaluator,
  resources: Sequence,
  add: (run: Evaluator, item: Value) => void,
  selected: Model,
): Value {
  const { at } = resources;
  const self = newInstance(run, "DltResourceDict", at);
  const all = (inner: Evaluator): Dict => byName(inner, withGap(resources), at);
  const view =
    (name: string): Model =>
    (inner, call) =>
      invokeMethod(inner, all(inner), name, positionals(call), call.at);
  const adding =
    (skipped: number): Model =>
    (inner, call) => {
      for (const item of positionals(call).slice(skipped)) add(inner, item);
      fullySelected.delete(resources);
      if (call.gap) leaveGap(inner, resources, call.gap);
      return none(call.at);
    };
  const methods: Models = {
    ...Object.fromEntries(["get", "items", "keys", "values"].map((name) => [name, view(name)])),
    __iter__: view("keys"),
    __getitem__: (inner, call) => itemAt(inner, all(inner), firstArgument(inner, call), call.at),
    __setitem__: adding(1),
    add: adding(0),
    select(inner, call) {
      select(inner, resources, call);
      return selected(inner, call);
    },
  };
  for (const [name, model] of Object.entries(methods))
    self.class.members.set(name, native(model, at));
  self.class.members.set("selected", property(selected, at));
  return self;
}

function select(run: Evaluator, resources: Sequence, call: Call): void {
  const wanted = positionals(call).map(stringOf);
  const isAll = allKnown(wanted) && !call.gap;
  for (const each of resources.items) {
    const name = resourceName(each);
    const isOn = name !== undefined && wanted.includes(name);
    const isSure = isOn || (isAll && name !== undefined);
    setAttribute(run, each, "selected", isSure ? bool(isOn, call.at) : unreadable(call));
  }
  // If all that is asked for was read, the rest does not matter.
  const names = new Set(resources.items.map(resourceName));
  const isFound = isAll && !run.doubt && wanted.every((name) => names.has(name));
  if (isFound) fullySelected.add(resources);
  else fullySelected.delete(resources);
}

const fullySelected = new WeakSet<Sequence>();

/** The resources that a source loads, with an unknown for any that were not read. */
export function selectedResources(source: Value): Value[] {
  const resources = contents.get(source);
  if (!resources) return [unknownFrom(source, source.at)];
  const considered = fullySelected.has(resources)
    ? resources.items.filter((each) => resourceName(each) !== undefined)
    : withGap(resources);
  return considered.flatMap((each) => {
    const selected = each.kind === "instance" ? each.attributes.get("selected") : undefined;
    const isOn = selected ? truthOf(selected) : true;
    return isOn === undefined ? unknownFrom(selected, each.at) : isOn ? each : [];
  });
}

export const source = decorator((_, options, fn) =>
  native((run, call) => {
    const data = fn ? forward(run, fn, [], call) : unreadable(options);
    const name =
      given(options, "name") ?? given(options, "schema") ?? nameOf(fn) ?? unreadable(options);
    return contents.has(data) ? data : newSource(run, name, data, call.at);
  }, options.at),
);
