/** dagster-dlt: `@dlt_assets` and `DltLoadCollectionComponent`. */
import type { LibraryComponent } from "../components/loading.ts";
import { objectNamed } from "../components/names.ts";
import { partitionsFromYaml, translationFromYaml } from "../components/specs.ts";
import { definitionsOf } from "../dagster/definitions.ts";
import { keyOf, newKey } from "../dagster/keys.ts";
import { decorator, withGap } from "../dagster/modelling.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { invokeMethod } from "../evaluator/calls.ts";
import { iterate } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, entryOf, given, stringOf } from "../evaluator/read.ts";
import { none, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Value } from "../evaluator/values.ts";
import { fillTemplates } from "../jinja/values.ts";
import { objectWith, within, type Models } from "../python/models.ts";
import { dltObjects } from "./dlt-objects.ts";
import { selectedResources } from "./dlt-sources.ts";
import {
  decoratorCall,
  hookModels,
  nothing,
  optionOf,
  overrides,
  inheritedSpec,
  specByHooks,
  specFrom,
  subsettable,
  translated,
  translating,
  translatorGap,
  type Hooks,
} from "./translators.ts";

const read = (run: Evaluator, object: Value, ...path: string[]): Value =>
  path.reduce((each, name) => attributeOf(run, each, name, each.at), object);

/** One name, of texts joined by underscores. */
function joined(parts: Value[], { at }: Value): Value {
  const texts = parts.map(stringOf);
  return allKnown(texts)
    ? str(texts.join("_"), at)
    : unknownFrom(parts[texts.indexOf(undefined)], at);
}

// A chain of transformers that is longer than this leads in a circle.
const maxChain = 100;

function firstOfChain(resource: Value): Value {
  let first = resource;
  for (let length = 0; length < maxChain; length++) first = optionOf(first, "parent") ?? first;
  return first;
}

const hooks: Hooks = {
  key: [
    "get_asset_key",
    (run, each) =>
      keyOf(
        run,
        joined(
          [str("dlt", each.at), read(run, each, "source_name"), read(run, each, "name")],
          each,
        ),
      ),
  ],
  deps: [
    "get_deps_asset_keys",
    (run, each) => {
      const name = joined(
        [read(run, each, "source_name"), read(run, firstOfChain(each), "name")],
        each,
      );
      return run.list([keyOf(run, name)], each.at);
    },
  ],
  description: ["get_description", (_, each) => optionOf(each, "description") ?? none(each.at)],
  group_name: ["get_group_name", nothing],
  tags: ["get_tags", (run, { at }) => run.dict(at)],
  owners: ["get_owners", nothing],
  automation_condition: ["get_automation_condition", nothing],
};

function baseSpec(run: Evaluator, translator: Value | undefined, data: Value): Value {
  const { at } = data;
  const resource = read(run, data, "resource");
  const destination = read(run, data, "destination");
  const kinds = overrides(translator, "get_kinds")
    ? invokeMethod(run, translator, "get_kinds", [resource, destination], at)
    : run.sequence("set", [str("dlt", at), read(run, destination, "destination_name")], at);
  return specByHooks(run, translator, hooks, resource, { kinds });
}

/** `translate` is given what the library calls the translator's data. */
function specsOf(
  run: Evaluator,
  source: Value,
  pipeline: Value,
  translate: (data: Value) => Value,
): Value[] {
  return selectedResources(source).map((resource) => {
    if (resource.kind !== "instance") return resource;
    const { at } = resource;
    const data = objectWith(
      { resource, pipeline, destination: read(run, pipeline, "destination") },
      at,
    );
    return translating(run, "dlt", at, () => translate(data));
  });
}

function specsOfCall(run: Evaluator, call: Call): Value[] {
  const translator = given(call, "dagster_dlt_translator", 2);
  const gap = call.gap ?? translatorGap(translator, "dagster_dlt.DagsterDltTranslator");
  const [source = call, pipeline = call] = [
    given(call, "dlt_source", 0),
    given(call, "dlt_pipeline", 1),
  ];
  return gap
    ? [gap]
    : specsOf(run, source, pipeline, (data) => specFrom(run, baseSpec, { translator }, data));
}

/** A component names each asset after its table, whatever the key was. */
function keyedByTable(run: Evaluator, spec: Value, data: Value): Value {
  if (spec.kind !== "spec") return spec;
  const table = read(run, data, "resource", "table_name");
  const name = table.kind === "function" ? read(run, data, "resource", "name") : table;
  const parts = [read(run, data, "pipeline", "dataset_name"), name];
  const texts = parts.map(stringOf);
  return allKnown(texts)
    ? { ...spec, key: newKey(texts, data.at) }
    : unknownFrom(parts[texts.indexOf(undefined)], data.at);
}

export const dltComponent: LibraryComponent = {
  resolve(run, attributes, loading) {
    const listed = entryOf(attributes, "loads");
    if (listed?.kind !== "list") return { loads: unknownFrom(undefined, loading.at) };
    const loads = listed.items.map((load) => {
      const filled = (name: string): Value =>
        fillTemplates(run, entryOf(load, name) ?? none(load.at), loading);
      const named = (name: string): Value => {
        const value = filled(name);
        return value.kind === "str" ? objectNamed(run, value, loading) : value;
      };
      const translation = translationFromYaml(
        entryOf(load, "translation"),
        loading,
        (inner, data) => ({
          resource: read(inner, data, "resource"),
          pipeline: read(inner, data, "pipeline"),
        }),
      );
      return objectWith(
        {
          source: named("source"),
          pipeline: named("pipeline"),
          partitions_def: partitionsFromYaml(filled("partitions_def"), run),
          translation: translation ?? none(load.at),
        },
        load.at,
      );
    });
    return { loads: run.list(loads, listed.at) };
  },
  methods: {
    get_asset_spec: inheritedSpec(baseSpec, "component"),
    build_defs(run, call) {
      const component = call.args[0]?.value ?? call;
      const loads = withGap(iterate(run, read(run, component, "loads"), call.at));
      const members = loads.map((load) => {
        if (load.kind !== "object") return unknownFrom(load, component.at);
        const { source = load, pipeline = load, translation, partitions_def } = load.attributes;
        const specs = specsOf(run, source, pipeline, (data) =>
          translated(
            run,
            translation,
            keyedByTable(run, specFrom(run, baseSpec, { component }, data), data),
            data,
          ),
        );
        const parts = [
          str("dlt_assets", load.at),
          read(run, source, "name"),
          read(run, pipeline, "dataset_name"),
        ];
        const options = { name: joined(parts, load), partitions_def };
        return subsettable(
          run,
          decoratorCall(run, "dagster_dlt.dlt_assets", options, component.at),
          undefined,
          specs,
        );
      });
      return definitionsOf(call, members);
    },
  },
  unfollowed: ["_base_translator"],
};

export const dlt: Models = {
  ...dltObjects,
  ...within<Model>("dagster_dlt", {
    dlt_assets: decorator((run, call, fn) => subsettable(run, call, fn, specsOfCall(run, call))),
    build_dlt_asset_specs: (run, call) => run.list(specsOfCall(run, call), call.at),
    ...within("DagsterDltTranslator", {
      ...hookModels(hooks),
      get_asset_spec: inheritedSpec(baseSpec, "translator"),
    }),
  }),
};
