/** dagster-sling: `@sling_assets` and `SlingReplicationCollectionComponent`, from replication files. */
import { pathFrom, type LibraryComponent } from "../components/loading.ts";
import { translationFromYaml } from "../components/specs.ts";
import { definitionsOf } from "../dagster/definitions.ts";
import { newKey } from "../dagster/keys.ts";
import { decorator, withGap } from "../dagster/modelling.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { invokeMethod } from "../evaluator/calls.ts";
import { truthOf } from "../evaluator/comparison.ts";
import { iterate } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, given, isWhole, namedEntries, stringOf } from "../evaluator/read.ts";
import { isSequence, none, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Value } from "../evaluator/values.ts";
import { fillTemplates } from "../jinja/values.ts";
import { parseYaml } from "../python/data.ts";
import { readText } from "../python/files.ts";
import { dictFrom, objectWith, pathOf, within, type Models } from "../python/models.ts";
import { nameOf, withoutSuffix } from "../python/paths.ts";
import {
  decoratorCall,
  entryAt,
  hookModels,
  initializer,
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
  type BaseSpec,
  type Hooks,
} from "./translators.ts";

function sanitized(name: Value): Value {
  const text = stringOf(name);
  if (text === undefined) return unknownFrom(name, name.at);
  return str(
    text
      .replaceAll('"', "")
      .replace(/[^\w.]+/g, "_")
      .toLowerCase(),
    name.at,
  );
}

function dottedKey(name: Value, prefix?: Value): Value {
  const [text, first] = [stringOf(name), prefix ? stringOf(prefix) : ""];
  if (text === undefined || first === undefined)
    return unknownFrom(text === undefined ? name : prefix, name.at);
  return newKey([...(prefix ? [first] : []), ...text.split(".")], name.at);
}

const setting = (stream: Value, name: string): Value | undefined =>
  entryAt(stream, "config", "meta", "dagster", name);

function streamName(run: Evaluator, translator: Value | undefined, name: Value): Value {
  return overrides(translator, "sanitize_stream_name")
    ? invokeMethod(run, translator, "sanitize_stream_name", [name], name.at)
    : sanitized(name);
}

const hooks: Hooks = {
  key: [
    "get_asset_key",
    (run, stream, translator) => {
      const custom = setting(stream, "asset_key");
      if (custom) return dottedKey(custom);
      const name = entryAt(stream, "config", "object") ?? entryAt(stream, "name") ?? stream;
      const prefix = optionOf(translator, "target_prefix", 0) ?? str("target", stream.at);
      return dottedKey(streamName(run, translator, name), prefix);
    },
  ],
  deps: [
    "get_deps_asset_key",
    (run, stream, translator) => {
      const listed =
        setting(stream, "deps") ?? streamName(run, translator, entryAt(stream, "name") ?? stream);
      const names = isSequence(listed) ? withGap(listed) : [listed];
      return run.list(
        names.map((name) => dottedKey(name)),
        stream.at,
      );
    },
  ],
  description: [
    "get_description",
    (_, stream) =>
      entryAt(stream, "config", "sql") ?? setting(stream, "description") ?? none(stream.at),
  ],
  group_name: ["get_group_name", (_, stream) => setting(stream, "group") ?? none(stream.at)],
  tags: ["get_tags", (run, { at }) => run.dict(at)],
  kinds: ["get_kinds", (run, { at }) => run.sequence("set", [str("sling", at)], at)],
  auto_materialize_policy: ["get_auto_materialize_policy", nothing],
};

/** The entries of both, at any depth. Those of `top` win. */
function merged(run: Evaluator, base: Value | undefined, top: Value): Value {
  if (top.kind === "none") return base ?? top;
  if (base?.kind !== "dict" || top.kind !== "dict") return base?.kind === "unknown" ? base : top;
  const own = namedEntries(top).map(
    ({ name, value }) => [name, merged(run, entryOf(base, name), value)] as const,
  );
  const inherited = namedEntries(base).map(({ name, value }) => [name, value] as const);
  return { ...dictFrom(run, [...inherited, ...own], top.at), gap: top.gap ?? base.gap };
}

function replicationOf(run: Evaluator, written: Value): Value {
  const file = pathOf(written);
  if (file === undefined) return written;
  const text = readText(run, file, written.at);
  return text.kind === "str" ? parseYaml(run, text, "text") : text;
}

/** `translate` is given each stream that is not disabled. */
function specsOf(run: Evaluator, written: Value, translate: (stream: Value) => Value): Value[] {
  const replication = replicationOf(run, written);
  const streams = entryAt(replication, "streams");
  const dagster = entryAt(replication, "defaults", "meta", "dagster");
  const nested = (name: string, value: Value): Value => dictFrom(run, [[name, value]], value.at);
  const defaults = dagster && nested("meta", nested("dagster", dagster));
  const specs = namedEntries(streams).flatMap(({ key: name, value }) => {
    const disabled = entryAt(value, "disabled");
    if (disabled) return truthOf(disabled) ? [] : unknownFrom(disabled, name.at);
    const stream = dictFrom(
      run,
      Object.entries({ name, config: merged(run, defaults, value) }),
      name.at,
    );
    return translating(run, "sling", name.at, () => translate(stream));
  });
  return !streams || isWhole(streams) ? specs : [...specs, unknownFrom(streams, written.at)];
}

const baseSpec: BaseSpec = (run, translator, stream) => specByHooks(run, translator, hooks, stream);

function specsOfCall(run: Evaluator, call: Call): Value[] {
  const translator = given(call, "dagster_sling_translator", 1);
  const gap = call.gap ?? translatorGap(translator, "dagster_sling.DagsterSlingTranslator");
  if (gap) return [gap];
  const replication = given(call, "replication_config", 0) ?? call;
  return specsOf(run, replication, (stream) => specFrom(run, baseSpec, { translator }, stream));
}

export const slingComponent: LibraryComponent = {
  resolve(run, attributes, loading) {
    const listed = entryOf(attributes, "replications") ?? run.list([], loading.at);
    if (listed.kind !== "list") return { replications: unknownFrom(undefined, loading.at) };
    const replications = listed.items.map((each) => {
      const filled = (value: Value | undefined): Value =>
        fillTemplates(run, value ?? none(each.at), loading);
      const translation = translationFromYaml(
        entryOf(each, "translation"),
        loading,
        (_, stream) => ({
          stream_definition: stream,
        }),
      );
      return objectWith(
        {
          path: pathFrom(run, filled(entryOf(each, "path")), loading, { what: "replication file" }),
          name: filled(entryOf(entryOf(each, "op"), "name")),
          translation: translation ?? none(each.at),
        },
        each.at,
      );
    });
    return { replications: run.list(replications, listed.at) };
  },
  methods: {
    get_asset_spec: inheritedSpec(baseSpec, "component"),
    build_defs(run, call) {
      const component = call.args[0]?.value ?? call;
      const listed = attributeOf(run, component, "replications", call.at);
      const members = withGap(iterate(run, listed, call.at)).map((replication) => {
        if (replication.kind !== "object") return unknownFrom(replication, component.at);
        const { path = replication, name, translation } = replication.attributes;
        const specs = specsOf(run, path, (stream) =>
          translated(run, translation, specFrom(run, baseSpec, { component }, stream), stream),
        );
        const stem = str(withoutSuffix(nameOf(pathOf(path) ?? "sling")), path.at);
        const options = { name: name?.kind === "none" ? stem : name };
        return subsettable(
          run,
          decoratorCall(run, "dagster_sling.sling_assets", options, component.at),
          undefined,
          specs,
        );
      });
      return definitionsOf(call, members);
    },
  },
  unfollowed: ["_base_translator", "build_asset"],
};

export const sling: Models = within<Model>("dagster_sling", {
  sling_assets: decorator((run, call, fn) => subsettable(run, call, fn, specsOfCall(run, call))),
  ...within<Model>("DagsterSlingTranslator", {
    ...hookModels(hooks),
    get_asset_spec: inheritedSpec(baseSpec, "translator"),
    sanitize_stream_name: (_, call) => sanitized(call.args.at(-1)?.value ?? call),
    __init__: initializer("target_prefix"),
  }),
});
