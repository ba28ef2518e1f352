/** dbt models, from the manifest that dbt leaves in its target folder. No dbt is run. */
import { cachedBy } from "../../../common/collections.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { invokeMethod } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, given, itemsOf, memberOf, positionals, stringOf } from "../evaluator/read.ts";
import { none, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Unknown, Value } from "../evaluator/values.ts";
import { fromData } from "../python/data.ts";
import { readText } from "../python/files.ts";
import { objectWith, pathOf, unreadable, type Models } from "../python/models.ts";
import type { Source } from "../syntax/source.ts";
import { newAssets } from "./assets.ts";
import { selectNodes, type Manifest, type ManifestNode } from "./dbt-manifest.ts";
import { listedDependencies } from "./dependencies.ts";
import { keyOf, newKey } from "./keys.ts";
import type { Assets, Key, Spec } from "./model.ts";
import { decorator, type Decorate } from "./modelling.ts";
import { newSpec } from "./specs.ts";

/** What each definition knows of its dbt project, for the helpers that look keys up in it. */
const projects = new WeakMap<Call, { nodes: ManifestNode[]; translator: Value | undefined }>();

function manifestOf(run: Evaluator, call: Call): Manifest | Unknown {
  const argument = given(call, "manifest");
  const path = pathOf(argument);
  // A manifest that the code has parsed itself still tells which file it came from.
  const file =
    path ?? (argument?.at.source.file.endsWith(".json") ? argument.at.source.file : undefined);
  const text = file === undefined ? undefined : readText(run, file, call.at);
  if (text?.kind !== "str")
    return unknown(
      text
        ? "there is no dbt manifest yet; `dbt parse` writes one"
        : "dbt makes the manifest when Dagster loads this",
      call.at,
    );
  return parseManifest(text.at.source) ?? unknown("the dbt manifest does not parse", call.at);
}

const parseManifest = cachedBy(({ text }: Source): Manifest | undefined => {
  try {
    const { nodes, sources } = JSON.parse(text) as Partial<Manifest>;
    return nodes && { nodes, sources: sources ?? {} };
  } catch {
    return undefined;
  }
});

/** The parts of a node that translators look at. Its SQL and columns are large, and left out. */
function propertiesOf(run: Evaluator, node: ManifestNode, call: Call): Value {
  const small = Object.entries(node).filter(([name]) => !/code$|^columns$|^unrendered/.test(name));
  return fromData(run, Object.fromEntries(small), call.at);
}

/** `DagsterDbtTranslator.get_asset_key`, which a subclass may call. */
function defaultKey(run: Evaluator, properties: Value): Value {
  const config = entryOf(properties, "config");
  const custom = [config, properties]
    .map((each) => entryOf(entryOf(entryOf(each, "meta"), "dagster"), "asset_key"))
    .find(Boolean);
  if (custom) return keyOf(run, custom);
  const isSource = stringOf(entryOf(properties, "resource_type")) === "source";
  const versioned = (entryOf(properties, "version")?.kind ?? "none") !== "none";
  const parts = versioned
    ? [entryOf(properties, "alias")]
    : [
        isSource ? entryOf(properties, "source_name") : entryOf(config, "schema"),
        entryOf(properties, "name"),
      ];
  return newKey(
    parts.flatMap((part) => stringOf(part) ?? []),
    properties.at,
  );
}

function translate(
  run: Evaluator,
  translator: Value | undefined,
  node: ManifestNode,
  call: Call,
): Key | Unknown {
  const properties = propertiesOf(run, node, call);
  const isOwn = translator?.kind === "instance";
  if (translator && !isOwn && translator.kind !== "call") return unknownFrom(translator, call.at);
  if (isOwn && memberOf(translator.class, "get_asset_spec"))
    return unknown("the translator rewrites whole specs", call.at);
  return keyOf(
    run,
    isOwn
      ? invokeMethod(run, translator, "get_asset_key", [properties], call.at)
      : defaultKey(run, properties),
  );
}

function groupOf(
  run: Evaluator,
  translator: Value | undefined,
  node: ManifestNode,
  call: Call,
): Value | undefined {
  const isOwn = translator?.kind === "instance" && memberOf(translator.class, "get_group_name");
  if (isOwn)
    return invokeMethod(
      run,
      translator,
      "get_group_name",
      [propertiesOf(run, node, call)],
      call.at,
    );
  const name = node.meta?.dagster?.group ?? node.config?.group;
  return typeof name === "string" ? str(name, call.at) : undefined;
}

const dbtAssets: Decorate = (run, call, fn) => {
  const assets = newAssets(run, call, fn);
  const manifest = manifestOf(run, call);
  if ("kind" in manifest) return Object.assign(assets, { gap: manifest });
  const [select, exclude] = ["select", "exclude"].map((name) => given(call, name));
  const chosen = given(call, "selector")
    ? undefined
    : selectNodes(manifest, select ? stringOf(select) : "fqn:*", exclude ? stringOf(exclude) : "");
  if (!chosen)
    return Object.assign(assets, { gap: unknown("only dbt can work out this selection", call.at) });

  const translator = given(call, "dagster_dbt_translator");
  const keyFor = cachedBy((node: ManifestNode) => translate(run, translator, node, call));
  for (const { node, parents } of chosen) {
    const key = keyFor(node);
    if (key.kind !== "key") {
      assets.gap ??= key;
      continue;
    }
    const dependencies = listedDependencies(
      run,
      run.list(
        parents.map((parent) => keyFor(parent)),
        call.at,
      ),
    );
    const group = groupOf(run, translator, node, call);
    const spec: Spec = {
      ...newSpec(call, key, dependencies, fn),
      kinds: ["dbt"],
      description: node.description || undefined,
    };
    assets.specs.push({ ...spec, group: group?.kind === "none" ? undefined : group });
  }
  projects.set(call, {
    nodes: [...Object.values(manifest.nodes), ...Object.values(manifest.sources)],
    translator,
  });
  return assets;
};

const keyLookup =
  (matches: (node: ManifestNode, name: string) => boolean): Model =>
  (run, call) => {
    const name = stringOf(call.args[1]?.value);
    const definitions = itemsOf(call.args[0]?.value).filter(
      (each): each is Assets => each.kind === "assets",
    );
    const project = definitions.map((each) => projects.get(each.call)).find(Boolean);
    const [node, other] =
      name === undefined ? [] : (project?.nodes.filter((each) => matches(each, name)) ?? []);
    return node && !other
      ? translate(run, project?.translator, node, call)
      : unknown("the key comes from the dbt manifest", call.at);
  };

const dbtProject: Model = (run, call) => {
  const { at } = call;
  const [folder, target] = [
    pathOf(given(call, "project_dir", 0)),
    pathOf(given(call, "target_path")) ?? "target",
  ];
  if (folder === undefined) return call;
  const project_dir: Value = { kind: "path", path: folder, at };
  const manifest_path = invokeMethod(
    run,
    project_dir,
    "joinpath",
    [str(target, at), str("manifest.json", at)],
    at,
  );
  return objectWith(
    {
      project_dir,
      manifest_path,
      name: attributeOf(run, project_dir, "name", at),
      prepare_if_dev: () => none(at),
    },
    at,
  );
};

export const dbt: Models = {
  dbt_assets: decorator(dbtAssets),
  DbtProject: dbtProject,
  "DagsterDbtTranslator.get_asset_key": (run, call) => {
    const properties = positionals(call).at(-1);
    return properties?.kind === "dict" ? defaultKey(run, properties) : unreadable(call);
  },
  get_asset_key_for_model: keyLookup(
    (node, name) =>
      node.name === name && node.resource_type !== "source" && node.resource_type !== "test",
  ),
  get_asset_key_for_source: keyLookup((node, name) => node.source_name === name),
};
