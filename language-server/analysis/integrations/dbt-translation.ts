/** Turns the nodes of a dbt project into specs and checks, as `DagsterDbtTranslator` does. */
import { cachedBy, uniqueBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { upstreamFirst } from "../../../common/model/upstream-first.ts";
import { keyOf } from "../dagster/keys.ts";
import type { CheckSpec, Dependency, Spec } from "../dagster/model.ts";
import { mappingIn, textIn, textsIn } from "../dbt/data.ts";
import { isBuilt, isSource, isTest, type DbtGraph, type DbtNode } from "../dbt/nodes.ts";
import { childrenIn } from "../dbt/select.ts";
import { invokeMethod } from "../evaluator/calls.ts";
import { truthOf } from "../evaluator/comparison.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, given, itemsOf, stringOf } from "../evaluator/read.ts";
import { isOpaque, none, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Unknown, Value } from "../evaluator/values.ts";
import { isUnread } from "../jinja/engine.ts";
import { dictFrom, unreadable, type Models } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";
import { manifestOf, propertiesOf } from "./dbt-properties.ts";
import {
  entryAt,
  hookModels,
  initializer,
  nothing,
  optionOf,
  overrides,
  specByHooks,
  translated,
  translating,
  type Hooks,
} from "./translators.ts";

export interface Translators {
  /** What `@dbt_assets` is given. */
  translator?: Value;
  /** A `DbtProjectComponent`, which stands in for one. */
  component?: Value;
  settings: Value | undefined;
  project: Value;
}

// By the manifest that a project's translator is given, and hands on to its base class.
const translations = new WeakMap<Value, DbtTranslation>();

export class DbtTranslation {
  readonly graph: DbtGraph;
  readonly keys = new Map<DbtNode, AssetKey>();
  readonly propertiesOf: (node: DbtNode) => Value;
  readonly #using: Translators;
  readonly #manifest: Value;
  readonly #specs = new Map<DbtNode, Spec | Unknown>();
  readonly #awaited: Unknown;
  readonly #tooEarly = new Set<DbtNode>();

  constructor(run: Evaluator, graph: DbtGraph, using: Translators, at: Place) {
    this.graph = graph;
    this.#using = using;
    this.#awaited = unknown("the models depend on each other", at);
    this.propertiesOf = cachedBy((node: DbtNode) => propertiesOf(run, graph, node));
    this.#manifest = manifestOf(run, graph, this.propertiesOf, at);
    translations.set(this.#manifest, this);
  }

  /** Upstream first, since a spec names the keys of its parents, and a chain may be thousands long. */
  specsOf(run: Evaluator, nodes: DbtNode[]): (Spec | Unknown)[] {
    const needed = new Set(nodes);
    for (const node of needed)
      for (const parent of node.parents) if (!this.#specs.has(parent)) needed.add(parent);
    const ordered = upstreamFirst([...needed], ({ parents }) => parents).filter(
      (node) => (isAsset(node) || isSource(node)) && !this.#specs.has(node),
    );
    // Within a cycle, a key is needed before its spec is made. Whoever needed one gets a second turn.
    for (const node of ordered) this.#specs.set(node, this.#awaited);
    for (const node of ordered) this.#translateAnew(run, node);
    for (const node of ordered) if (this.#tooEarly.delete(node)) this.#translateAnew(run, node);
    return nodes.map((node) => this.#translate(run, node));
  }

  #translate(run: Evaluator, node: DbtNode): Spec | Unknown {
    return this.#specs.get(node) ?? this.#translateAnew(run, node);
  }

  #translateAnew(run: Evaluator, node: DbtNode): Spec | Unknown {
    const { translator, component, project } = this.#using;
    const { at, properties } = node;
    if (!this.#specs.has(node)) this.#specs.set(node, this.#awaited);
    const spec = translating(run, "dbt", at, () => {
      const owner = component ?? translator;
      const args = [this.#manifest, str(properties.unique_id, at), project];
      const base = overrides(owner, "get_asset_spec")
        ? invokeMethod(run, owner, "get_asset_spec", args, at)
        : this.baseSpec(run, node);
      return translated(run, optionOf(component, "translation"), base, this.propertiesOf(node));
    });
    this.#specs.set(node, spec);
    if (spec.kind === "spec") this.keys.set(node, spec.key.key);
    return spec;
  }

  baseSpec(run: Evaluator, node: DbtNode): Value {
    const { at, properties } = node;
    const { adapter, groups } = this.graph;
    const texts = (items: string[]): Value[] => items.map((item) => str(item, at));
    const isVirtual =
      properties.config.materialized === "view" && this.#isOn("enable_dbt_views_as_virtual_assets");
    const kinds = [
      "dbt",
      ...(adapter && !isUnread(adapter) ? [adapter] : []),
      ...(isVirtual ? ["view"] : []),
    ];
    const kindsGap = adapter ? undefined : unknown("the dbt profile was not found", at);
    const spec = specByHooks(run, this.#using.translator, hooks, this.propertiesOf(node), {
      kinds: run.sequence("set", texts(kinds), at, kindsGap),
    });
    if (spec.kind !== "spec") return spec;
    const group = groups.find(({ name }) => name === properties.group);
    const isUnowned = spec.owners.length === 0 && !overrides(this.#using.translator, "get_owners");
    return {
      ...spec,
      ...this.#dependencies(run, node),
      owners: isUnowned ? textsIn(mappingIn(group?.owner).email) : spec.owners,
    };
  }

  #dependencies(run: Evaluator, node: DbtNode): Pick<Spec, "deps" | "depsGap"> {
    const { upstream, gap } = upstreamOf(node);
    const deps: Dependency[] = [];
    let depsGap = gap;
    const written = new Map(node.references.map(({ target, places }) => [target, places[0]]));
    for (const parent of upstream) {
      const spec = this.#translate(run, parent);
      if (spec === this.#awaited) this.#tooEarly.add(node);
      const at = written.get(parent) ?? node.at;
      if (spec.kind !== "spec") depsGap ??= spec;
      else deps.push({ key: spec.key, via: "deps", at });
    }
    if (mappingIn(mappingIn(node.properties.meta).dagster).has_self_dependency)
      depsGap ??= unknown("the translator decides whether it depends on itself", node.at);
    return { deps, depsGap };
  }

  /** The selected tests of these assets, and if that is switched on, all tests of their sources. */
  checksOf(
    run: Evaluator,
    assets: DbtNode[],
    selected: Set<DbtNode>,
    call: Call,
  ): CheckSpec[] | Unknown {
    const { translator, component } = this.#using;
    const [isOn, withSources] = [
      this.#isOn("enable_asset_checks", true),
      this.#isOn("enable_source_tests_as_checks"),
    ];
    if (
      isOn === undefined ||
      withSources === undefined ||
      overrides(component ?? translator, "get_asset_check_spec")
    )
      return unknown("the translator decides which tests are checks", call.at);
    if (!isOn) return [];
    const sources = withSources
      ? assets.flatMap((each) => upstreamOf(each).upstream).filter(isSource)
      : [];
    const checks = [...assets, ...new Set(sources)].flatMap((node) => {
      const spec = this.#translate(run, node);
      if (spec.kind !== "spec") return [];
      const tests = (childrenIn(this.graph).get(node) ?? []).filter(
        (test) =>
          isTest(test) && (isSource(node) || selected.has(test)) && subjectOf(test) === node,
      );
      return tests.map(({ at, properties: { name, config, description } }) => ({
        name,
        asset: spec.key,
        blocking: (textIn(config.severity) ?? "error").toLowerCase() === "error",
        description: (!isUnread(description) && textIn(description)) || undefined,
        at,
        call,
      }));
    });
    return uniqueBy(checks, ({ asset, name }) => `${asset.key} ${name}`);
  }

  #isOn(name: string, usual = false): boolean | undefined {
    const { settings } = this.#using;
    if (settings?.kind === "unknown") return undefined;
    const value = entryOf(settings, name) ?? optionOf(settings, name);
    return value ? truthOf(value) : usual;
  }
}

export const isAsset = (node: DbtNode): boolean =>
  isBuilt(node) && node.properties.config.materialized !== "ephemeral";

/** An ephemeral model is no asset, so its own parents take its place. */
function upstreamOf(node: DbtNode): { upstream: DbtNode[]; gap: Unknown | undefined } {
  const reached = new Set(node.parents);
  let { gap } = node;
  for (const parent of reached) {
    if (isAsset(parent)) continue;
    gap ??= parent.gap;
    for (const further of parent.parents) reached.add(further);
  }
  return { upstream: [...reached].filter((each) => isAsset(each) || isSource(each)), gap };
}

/** The node that a test is a check of. A test of several has to say which. */
function subjectOf({ properties, parents, gap }: DbtNode): DbtNode | undefined {
  const { name } = mappingIn(mappingIn(mappingIn(properties.meta).dagster).ref);
  if (name) return parents.find((each) => isBuilt(each) && each.properties.name === name);
  const attached = parents.find((each) => each.properties.unique_id === properties.attached_node);
  return attached ?? (parents.length === 1 && !gap ? parents[0] : undefined);
}

function usualKey(run: Evaluator, properties: Value): Value {
  if (properties.kind !== "dict") return unknownFrom(properties, properties.at);
  const meta = entryAt(properties, "config", "meta") ?? entryAt(properties, "meta");
  const custom = entryAt(meta, "dagster", "asset_key");
  if (custom) return keyOf(run, custom);
  const parts =
    stringOf(entryOf(properties, "resource_type")) === "source"
      ? [entryAt(properties, "source_name"), entryAt(properties, "name")]
      : entryAt(properties, "version")
        ? [entryAt(properties, "alias")]
        : [entryAt(properties, "config", "schema"), entryAt(properties, "name")];
  return keyOf(
    run,
    run.list(
      parts.filter((part) => part !== undefined),
      properties.at,
    ),
  );
}

function usualTags(run: Evaluator, properties: Value): Value {
  const tags = entryAt(properties, "tags");
  const valid = itemsOf(tags)
    .flatMap((tag) => stringOf(tag) ?? [])
    .filter((tag) => /^([\w.-]{1,63}\/)?[\w.-]{1,63}$/.test(tag));
  const dict = dictFrom(
    run,
    valid.map((tag) => [tag, str("", properties.at)]),
    properties.at,
  );
  const unread = tags && (isOpaque(tags) ? tags : itemsOf(tags).find(isOpaque));
  return { ...dict, gap: unread && unknownFrom(unread, properties.at) };
}

const usualGroup = (_: Evaluator, properties: Value): Value =>
  entryAt(properties, "meta", "dagster", "group") ??
  entryAt(properties, "config", "group") ??
  none(properties.at);

/** The older hook, or `meta`, may give a policy, which Dagster turns into a condition. */
function usualCondition(run: Evaluator, properties: Value, translator?: Value): Value {
  const { at } = properties;
  return overrides(translator, "get_auto_materialize_policy")
    ? invokeMethod(run, translator, "get_auto_materialize_policy", [properties], at)
    : (entryAt(properties, "meta", "dagster", "auto_materialize_policy", "type") ?? none(at));
}

const hooks: Hooks = {
  key: ["get_asset_key", usualKey],
  group_name: ["get_group_name", usualGroup],
  tags: ["get_tags", usualTags],
  owners: ["get_owners", (_, each) => entryAt(each, "meta", "dagster", "owners") ?? none(each.at)],
  description: ["get_description", (_, each) => entryAt(each, "description") ?? none(each.at)],
  automation_condition: ["get_automation_condition", usualCondition],
  partitions_def: ["get_partitions_def", nothing],
};

/** A method that is given a manifest and the id of a node in it. */
const onNode =
  (compute: (run: Evaluator, translation: DbtTranslation, node: DbtNode) => Value): Model =>
  (run, call) => {
    const manifest = given(call, "manifest", 1);
    const translation = manifest && translations.get(manifest);
    const node = translation?.graph.nodes.get(stringOf(given(call, "unique_id", 2)) ?? "");
    return translation && node ? compute(run, translation, node) : unreadable(call);
  };

/** What a translator and a component both inherit. */
export const nodeMethods: Models = {
  get_asset_spec: onNode((run, translation, node) => translation.baseSpec(run, node)),
  get_resource_props: onNode((_, translation, node) => translation.propertiesOf(node)),
};

export const translatorMethods: Models = {
  ...hookModels(hooks),
  ...nodeMethods,
  __init__: initializer("settings"),
};

const onProperties =
  (compute: (run: Evaluator, properties: Value) => Value): Model =>
  (run, call) =>
    call.args[0] ? compute(run, call.args[0].value) : unreadable(call);

/** The functions that the library exports for translators. */
export const translatorHelpers: Models = {
  get_node: (run, call) =>
    nodeMethods.get_resource_props?.(run, {
      ...call,
      args: [{ value: call, at: call.at }, ...call.args],
    }) ?? call,
  default_asset_key_fn: onProperties(usualKey),
  default_group_from_dbt_resource_props: onProperties(usualGroup),
  group_from_dbt_resource_props_fallback_to_directory: onProperties((run, properties) => {
    const group = usualGroup(run, properties);
    const fqn = itemsOf(entryOf(properties, "fqn"));
    return (group.kind === "none" && fqn.length >= 3 && fqn[1]) || group;
  }),
};
