/** dlt's sources, resources and pipelines, as far as their names go. No resource's body is run. */
import { decorator } from "../dagster/modelling.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { forward } from "../evaluator/calls.ts";
import { newClass } from "../evaluator/classes.ts";
import { truthOf } from "../evaluator/comparison.ts";
import { addItem, itemAt } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import {
  allKnown,
  entryOf,
  given,
  itemsOf,
  namedEntries,
  positionals,
  stringOf,
} from "../evaluator/read.ts";
import {
  bool,
  external,
  isSequence,
  native,
  none,
  str,
  unknown,
  unknownFrom,
} from "../evaluator/values.ts";
import type { Call, FunctionValue, Instance, Model, Sequence, Value } from "../evaluator/values.ts";
import {
  dictFrom,
  firstArgument,
  objectWith,
  unreadable,
  within,
  type Models,
} from "../python/models.ts";
import type { Place } from "../syntax/source.ts";

/** An instance, so that the project may set its attributes. */
function newInstance(run: Evaluator, type: string, at: Place): Instance {
  const own = newClass(run, type, at, [external(`dlt.${type}`, at)]);
  // The evaluator looks for these on the class, and then calls the instance's own.
  if (type === "DltResource")
    for (const name of ["__call__", "__or__"]) own.members.set(name, none(at));
  return { kind: "instance", class: own, attributes: new Map(), at, epoch: run.epoch };
}

const isDlt = (value: Value | undefined, type: string): value is Instance =>
  value?.kind === "instance" && value.class.externalBases.includes(`dlt.${type}`);

type Facts = Record<string, Value | undefined>;

// These only change what the resource yields.
const returningItself =
  "add_filter add_limit add_map add_step add_yield_map bind parallelize".split(" ");

/** `parent` is the resource that a transformer reads, and `table` is set only if it differs from the name. */
function newResource(run: Evaluator, facts: Facts, at: Place): Instance {
  const self = newInstance(run, "DltResource", at);
  const { attributes } = self;
  const { name = unknownFrom(undefined, at), table, parent } = facts;
  const all: Facts = {
    selected: bool(true, at),
    ...facts,
    name: name.kind === "function" ? unknown("its name is computed for each call", at) : name,
    is_transformer: bool(!!parent, at),
  };
  all.table_name = table ?? all.name;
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
      const value = inner.doubt ?? hint;
      if (hint && value) for (const key of ["table", "table_name"]) attributes.set(key, value);
      return self;
    },
  };
  for (const [method, model] of Object.entries(methods)) attributes.set(method, native(model, at));
  return self;
}

function copyOf(run: Evaluator, { attributes, at }: Instance, changes: Facts): Instance {
  const kept = ["name", "table", "parent", "selected", "description", "source_name"];
  const facts = Object.fromEntries(kept.map((name) => [name, attributes.get(name)]));
  return newResource(run, { ...facts, selected: facts.selected ?? bool(true, at), ...changes }, at);
}

/** `dlt.resource` and `dlt.transformer` take a function, some data, or options for a decorator. */
const resourceMaker =
  (isTransformer: boolean): Model =>
  (run, call) => {
    const make = (inner: Evaluator, data: Value): Value => {
      const fn = data.kind === "function" ? data : undefined;
      const awaited = isTransformer ? unknown("nothing is piped into it", call.at) : undefined;
      const facts = {
        name: given(call, "name") ?? call.gap ?? nameOf(fn),
        table: given(call, "table_name") ?? call.gap,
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

const nameOf = (fn: FunctionValue | undefined): Value | undefined =>
  fn?.name === undefined ? undefined : str(fn.name, fn.at);

// What each source holds, selected or not. Anything but a resource there is one that was not read.
const contents = new WeakMap<Value, Sequence>();

function newSource(run: Evaluator, name: Value, data: Value, at: Place): Value {
  const self = newInstance(run, "DltSource", at);
  const adopt = (inner: Evaluator, item: Value): Value => {
    const facts = { source_name: name };
    if (isDlt(item, "DltResource")) return copyOf(inner, item, facts);
    return item.kind === "function" && !item.obscured
      ? newResource(inner, { ...facts, name: nameOf(item) }, item.at)
      : unknownFrom(item, at);
  };
  const { items, gap } = isSequence(data) ? data : { items: [data], gap: undefined };
  const resources = run.list(
    items.map((item) => adopt(run, item)),
    at,
    gap,
  );
  contents.set(self, resources);
  const named = resources.items.flatMap((each) => {
    const own = isDlt(each, "DltResource") ? stringOf(each.attributes.get("name")) : undefined;
    return own === undefined ? [] : [[own, each] as const];
  });
  const isAll = !gap && named.length === resources.items.length;
  const byName = {
    ...dictFrom(run, named, at),
    gap: isAll ? undefined : unknownFrom(undefined, at),
  };
  const views = ["get", "items", "keys", "values"].map(
    (view) => [view, attributeOf(run, byName, view, at)] as const,
  );
  const members: Record<string, Value> = {
    ...Object.fromEntries(named),
    name,
    resources: objectWith(
      {
        ...Object.fromEntries(views),
        __iter__: attributeOf(run, byName, "keys", at),
        __getitem__: (inner, call) => itemAt(inner, byName, firstArgument(inner, call), call.at),
        add(inner, call) {
          for (const item of positionals(call)) addItem(inner, resources, adopt(inner, item));
          return none(call.at);
        },
      },
      at,
    ),
    add_limit: native(() => self, at),
    parallelize: native(() => self, at),
    with_resources: native((inner, call) => {
      const wanted = positionals(call).map(stringOf);
      if (!allKnown(wanted) || call.gap) return unreadable(call);
      const found = new Map(named);
      const chosen = wanted.map(
        (each) => found.get(each) ?? gap ?? unknownFrom(undefined, call.at),
      );
      const on = chosen.map((each) =>
        isDlt(each, "DltResource") ? copyOf(inner, each, { selected: bool(true, at) }) : each,
      );
      return newSource(inner, name, inner.list(on, at), at);
    }, at),
  };
  for (const [key, value] of Object.entries(members)) self.attributes.set(key, value);
  return self;
}

/** The resources that a source loads, with an unknown for any that were not read. */
export function selectedResources(source: Value): Value[] {
  const resources = contents.get(source);
  if (!resources) return [unknownFrom(source, source.at)];
  const chosen = resources.items.flatMap((each) => {
    const selected = each.kind === "instance" ? each.attributes.get("selected") : undefined;
    const isOn = selected ? truthOf(selected) : true;
    return isOn === undefined ? unknownFrom(selected, each.at) : isOn ? each : [];
  });
  return resources.gap ? [...chosen, resources.gap] : chosen;
}

const source = decorator((_, options, fn) =>
  native((run, call) => {
    const data = fn ? forward(run, fn, [], call) : unreadable(options);
    const name =
      given(options, "name") ?? given(options, "schema") ?? nameOf(fn) ?? unreadable(options);
    return contents.has(data) ? data : newSource(run, name, data, call.at);
  }, options.at),
);

/** The resources of a REST API's config. One that takes a parameter from another is a transformer. */
function restResources(run: Evaluator, call: Call): Value {
  const config = given(call, "config", 0);
  const listed = entryOf(config, "resources");
  if (listed?.kind !== "list") return unknownFrom(listed ?? config, call.at);
  const defaults = entryOf(config, "resource_defaults");
  const made = listed.items.map((entry) => {
    if (entry.kind !== "str" && entry.kind !== "dict") return entry;
    const option = (key: string): Value | undefined =>
      entryOf(entry, key) ??
      (entry.kind === "dict" ? entry.gap : undefined) ??
      entryOf(defaults, key);
    const name = entry.kind === "str" ? entry : option("name");
    const facts = {
      name,
      table: option("table_name"),
      selected: option("selected") ?? bool(true, entry.at),
    };
    return newResource(run, facts, name?.at ?? entry.at);
  });
  const byName = new Map(
    made.map((each) => [each.kind === "instance" && stringOf(each.attributes.get("name")), each]),
  );
  for (const [index, resource] of made.entries()) {
    const [parent] = resourcesNamedIn(entryOf(listed.items[index], "endpoint"));
    if (parent === undefined || resource.kind !== "instance") continue;
    resource.attributes.set("parent", byName.get(parent) ?? unknownFrom(undefined, resource.at));
    resource.attributes.set("is_transformer", bool(true, resource.at));
  }
  return run.list(made, call.at, listed.gap);
}

function resourcesNamedIn(value: Value | undefined, depth = 0): string[] {
  if (value?.kind === "str") return /\{resources\.(\w+)\./.exec(value.value)?.slice(1) ?? [];
  if (stringOf(entryOf(value, "type")) === "resolve")
    return [stringOf(entryOf(value, "resource")) ?? ""];
  const inner =
    depth < 4 ? [...itemsOf(value), ...namedEntries(value).map((entry) => entry.value)] : [];
  return inner.flatMap((each) => resourcesNamedIn(each, depth + 1));
}

const sqlDatabase: Model = (run, call) => {
  const tables = given(call, "table_names", 3);
  if (!isSequence(tables)) return unknown("dlt asks the database for its tables", call.at);
  const resources = tables.items.map((name) => newResource(run, { name }, name.at));
  return newSource(
    run,
    str("sql_database", call.at),
    run.list(resources, call.at, tables.gap),
    call.at,
  );
};

const pipeline: Model = (_, call) => {
  const { at } = call;
  const written = given(call, "destination", 2);
  const factory = written?.kind === "call" || written?.kind === "external" ? written.name : "";
  const named = stringOf(written) ?? /^dlt\.destinations\.(\w+)$/.exec(factory)?.[1];
  const isRenamed = written?.kind === "call" && !!given(written, "destination_name");
  const unread = unknown("dlt takes it from its own config", at);
  // In development mode, dlt adds the time to the dataset's name.
  const isTimed = ["dev_mode", "full_refresh"].some((name) => {
    const mode = given(call, name);
    return mode && truthOf(mode) !== false;
  });
  return objectWith(
    {
      pipeline_name: given(call, "pipeline_name", 0) ?? unread,
      dataset_name: (!isTimed && given(call, "dataset_name", 4)) || unread,
      destination: objectWith(
        { destination_name: named && !isRenamed ? str(named, at) : unread },
        at,
      ),
    },
    at,
  );
};

export const dltObjects: Models = within<Model>("dlt", {
  resource: resourceMaker(false),
  transformer: resourceMaker(true),
  source,
  pipeline,
  "sources.rest_api.rest_api_resources": restResources,
  "sources.rest_api.rest_api_source": (run, call) =>
    newSource(
      run,
      given(call, "name", 1) ?? str("rest_api", call.at),
      restResources(run, call),
      call.at,
    ),
  "sources.sql_database.sql_database": sqlDatabase,
  "sources.sql_database.sql_table": (run, call) =>
    newResource(run, { name: given(call, "table", 1) }, call.at),
  "sources.filesystem.filesystem": (run, { at }) =>
    newResource(run, { name: str("filesystem", at) }, at),
});
