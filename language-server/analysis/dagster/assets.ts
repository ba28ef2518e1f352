/** The decorators that make an `AssetsDefinition`, and what one offers. */
import { invoke } from "../evaluator/calls.ts";
import { addItem, setEntry } from "../evaluator/containers.ts";
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, given, isWhole, namedEntries, stringOf } from "../evaluator/read.ts";
import { native, none, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Unknown, Value } from "../evaluator/values.ts";
import { objectWith } from "../python/models.ts";
import { checkSpecsOf } from "./checks.ts";
import { composeGraph } from "./composition.ts";
import { inputDependencies, joinDependencies, listedDependencies } from "./dependencies.ts";
import type { Dependencies } from "./dependencies.ts";
import { hookUses, withHooksMethod } from "./hooks.ts";
import { identifierOf, keyFromArguments, keyOf, newKey, partsOf } from "./keys.ts";
import type { Assets, Key, Spec } from "./model.ts";
import {
  bindingResources,
  define,
  itemsGiven,
  made,
  nameFrom,
  returning,
  unreadableDefinition,
  type Decorate,
} from "./modelling.ts";
import { resourceUses } from "./parameters.ts";
import { newSpec } from "./specs.ts";

/** An `AssetsDefinition` that has all but its specs. */
export function newAssets(run: Evaluator, call: Call, fn: FunctionValue | undefined): Assets {
  const { at, description } = made(call, fn);
  const graph = call.name.startsWith("dagster.graph_") ? composeGraph(run, call, fn) : undefined;
  return define(run, {
    kind: "assets",
    at,
    call,
    fn,
    description,
    opName: nameFrom(call, fn?.name),
    execution: call.name.includes("observable") ? "observable" : "materializable",
    specs: [],
    checks: checkSpecsOf(run, call, "check_specs"),
    resources: [...resourceUses(call, fn), ...hookUses(call), ...(graph?.hookUses ?? [])],
    graph,
    gap: undefined,
  });
}

function allDependencies(run: Evaluator, call: Call, fn: FunctionValue | undefined): Dependencies {
  const listed = given(call, "deps") ?? given(call, "non_argument_deps") ?? call.gap;
  return joinDependencies(inputDependencies(run, call, fn), listedDependencies(run, listed));
}

export const singleAsset: Decorate = (run, call, fn) => {
  const assets = newAssets(run, call, fn);
  const ownName = fn?.name === undefined ? undefined : str(fn.name, fn.at);
  const key = keyFromArguments(run, call, given(call, "name") ?? call.gap ?? ownName);
  if (key.kind !== "key") assets.gap = key;
  else {
    assets.opName = identifierOf(key);
    assets.specs.push(newSpec(call, key, allDependencies(run, call, fn), fn));
  }
  return assets;
};

export const multiAsset = (run: Evaluator, call: Call, fn: FunctionValue | undefined): Assets => {
  const assets = newAssets(run, call, fn);
  const outs = given(call, "outs");
  const { items, gap } = outs ? specsOfOuts(run, call, fn, outs) : itemsGiven(run, call, "specs");
  assets.gap = gap;
  for (const spec of items) {
    if (spec.kind !== "spec") assets.gap ??= unknownFrom(spec, call.at);
    else {
      const group = spec.group ?? given(call, "group_name");
      assets.specs.push({
        ...spec,
        group,
        partitions: spec.partitions ?? given(call, "partitions_def"),
      });
    }
  }
  return assets;
};

function specsOfOuts(
  run: Evaluator,
  call: Call,
  fn: FunctionValue | undefined,
  outs: Value,
): { items: Value[]; gap?: Unknown } {
  const shared = allDependencies(run, call, fn);
  const internal = given(call, "internal_asset_deps");
  const depsOf = (output: string): Dependencies => {
    if (!internal || (internal.kind === "dict" && isWhole(internal) && internal.entries.size === 0))
      return shared;
    const own = listedDependencies(
      run,
      entryOf(internal, output) ?? (isWhole(internal) ? undefined : unknownFrom(internal, call.at)),
    );
    // Where an input has the same key, it is the better record of the dependency.
    return {
      ...own,
      deps: own.deps.map((dep) => shared.deps.find(({ key }) => key.key === dep.key.key) ?? dep),
    };
  };
  const items = namedEntries(outs).map(({ name, key: label, value }): Value => {
    if (value.kind !== "call") return unknownFrom(value, value.at);
    const base = value.name === "dagster.AssetOut.from_spec" ? given(value, "spec", 0) : undefined;
    if (base) return base.kind === "spec" ? { ...base, ...depsOf(name), output: name } : base;
    const key =
      value.name === "dagster.AssetOut"
        ? keyFromArguments(run, value, str(name, label.at), { prefix: 0, key: 1 })
        : unknownFrom(value, value.at);
    return key.kind === "key" ? { ...newSpec(value, key, depsOf(name)), output: name } : key;
  });
  return { items, gap: isWhole(outs) ? undefined : unknownFrom(outs, call.at) };
}

/** `AssetsDefinition.from_graph` and `from_op`. */
export const assetsFromNode: Model = (run, call) => {
  const node = call.args[0]?.value;
  const prefix = partsOf(given(call, "key_prefix"));
  const [inputKeys, outputKeys] = [
    given(call, "keys_by_input_name"),
    given(call, "keys_by_output_name"),
  ];
  const isReadable =
    [inputKeys, outputKeys].every((keys) => !keys || isWhole(keys)) &&
    !given(call, "internal_asset_deps");
  if ((node?.kind !== "op" && node?.kind !== "graph") || !node.portsKnown || !prefix || !isReadable)
    return unreadableDefinition(node, call);
  const keyAt = (keys: Value | undefined, port: string, fallback = port): Key | Unknown =>
    keyOf(run, entryOf(keys, port) ?? str(fallback, node.at));
  const dependencies = listedDependencies(
    run,
    run.list(
      node.inputs.map(({ name }) => keyAt(inputKeys, name)),
      call.at,
    ),
  );
  const assets = newAssets(run, call, undefined);
  Object.assign(assets, { opName: node.name, graph: node.kind === "graph" ? node : undefined });
  for (const { name } of node.outputs) {
    const key = keyAt(
      outputKeys,
      name,
      name === "result" && node.outputs.length === 1 ? node.name : name,
    );
    if (key.kind !== "key") assets.gap = key;
    else
      assets.specs.push({
        ...newSpec(call, newKey([...prefix, ...key.parts], key.at, key.token), dependencies),
        output: name,
      });
  }
  return assets;
};

/** Applies the user's function to each spec. Anything but an asset passes through. */
export function mapSpecs(run: Evaluator, value: Value, change: (spec: Spec) => Value): Value {
  if (value.kind === "spec") return change(value);
  if (value.kind !== "assets") return value;
  const mapped: Assets = { ...value, specs: [] };
  for (const spec of value.specs.map(change)) {
    run.spend();
    if (spec.kind === "spec") mapped.specs.push(spec);
    else mapped.gap ??= unknownFrom(spec, value.at);
  }
  return mapped;
}

/** Renames keys wherever the definition has them: as its own, upstream, or under a check. */
export function replaceKeys(assets: Assets, replace: (key: Key) => Key): Assets {
  const specs = assets.specs.map((spec) => {
    const deps = spec.deps.map((dep) => ({ ...dep, key: replace(dep.key) }));
    return { ...spec, key: replace(spec.key), deps };
  });
  return {
    ...assets,
    specs,
    checks: assets.checks.map((check) => ({ ...check, asset: replace(check.asset) })),
  };
}

function withAttributes(run: Evaluator, self: Assets, call: Call): Value {
  const tables = [
    "asset_key_replacements",
    "output_asset_key_replacements",
    "input_asset_key_replacements",
  ].flatMap((name) => given(call, name) ?? []);
  if (!tables.every(isWhole)) return unreadableDefinition(tables[0], call);
  const lookUp = (table: Value | undefined, { key }: Key): Value | undefined =>
    table?.kind === "dict" ? table.entries.get(`key:${key}`)?.value : undefined;
  const groups = given(call, "group_names_by_key");
  const isSeen = given(call, "metadata_by_key") ?? given(call, "tags_by_key");
  const grouped = {
    ...self,
    specs: self.specs.map((spec) => ({
      ...spec,
      group: lookUp(groups, spec.key) ?? spec.group,
      ...(isSeen && { changedAt: [...(spec.changedAt ?? []), call.at] }),
    })),
  };
  return replaceKeys(grouped, (key) => {
    const replacement = tables.map((table) => lookUp(table, key)).find(Boolean);
    const replaced = replacement && keyOf(run, replacement);
    return replaced?.kind === "key" ? replaced : key;
  });
}

export const assetsBehaviour: Behaviour<Assets> = {
  types: ({ specs, checks }) => [
    "AssetsDefinition",
    ...(specs.length === 0 && checks.length > 0 ? ["AssetChecksDefinition"] : []),
  ],
  attribute(run, self, name, at) {
    const byKey = (pick: (spec: Spec) => Value): Value => {
      const dict = run.dict(at, self.gap);
      for (const spec of self.specs) setEntry(run, dict, spec.key, pick(spec));
      return dict;
    };
    switch (name) {
      case "key":
        return keyOf(run, self, at);
      case "keys":
        return run.sequence(
          "set",
          self.specs.map(({ key }) => key),
          at,
          self.gap,
        );
      case "dependency_keys": {
        const keys = run.sequence(
          "set",
          [],
          at,
          self.gap ?? self.specs.find(({ depsGap }) => depsGap)?.depsGap,
        );
        const own = new Set(self.specs.map(({ key }) => key.key));
        for (const { key } of self.specs.flatMap(({ deps }) => deps))
          if (!own.has(key.key)) addItem(run, keys, key);
        return keys;
      }
      case "op":
        return self.opName === undefined
          ? undefined
          : objectWith({ name: str(self.opName, at) }, at);
      case "specs":
        return run.list([...self.specs], at, self.gap);
      case "specs_by_key":
        return byKey((spec) => spec);
      case "group_names_by_key":
        return byKey(({ group }) => group ?? str("default", at));
      case "partitions_def":
        return self.specs[0]?.partitions ?? given(self.call, name) ?? self.gap ?? none(at);
      case "get_asset_spec":
      case "to_source_asset":
        return self.specs.length === 1 && self.specs[0] ? returning(self.specs[0], at) : undefined;
      case "to_source_assets":
        return returning(run.list([...self.specs], at, self.gap), at);
      case "with_resources":
        return bindingResources(self, at);
      case "with_hooks":
        return withHooksMethod(self, at);
      case "with_attributes":
        return native((inner, call) => withAttributes(inner, self, call), at);
      case "map_asset_specs":
        return native(
          (inner, call) =>
            mapSpecs(inner, self, (spec) => invoke(inner, call.args[0]?.value ?? call, [spec], at)),
          at,
        );
      default:
        return undefined;
    }
  },
};

export function groupOf({ group }: Spec): string | undefined {
  return group ? stringOf(group) : "default";
}
