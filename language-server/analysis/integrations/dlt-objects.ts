/** The functions of dlt that make sources, resources and pipelines. */
import { truthOf } from "../evaluator/comparison.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, given, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import { bool, isSequence, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Value } from "../evaluator/values.ts";
import { objectWith, within, type Models } from "../python/models.ts";
import { newResource, resourceMaker } from "./dlt-resources.ts";
import { newSource, source } from "./dlt-sources.ts";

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
      table_name: option("table_name"),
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
