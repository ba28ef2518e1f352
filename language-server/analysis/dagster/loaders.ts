/** The functions that gather definitions from the variables of modules and packages. */
import type { Evaluator } from "../evaluator/evaluator.ts";
import { importModule, variablesOf } from "../evaluator/imports.ts";
import { booleanOf, given, stringOf } from "../evaluator/read.ts";
import { unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, ModuleValue, Value } from "../evaluator/values.ts";
import { mapSpecs, replaceKeys } from "./assets.ts";
import { isChecksOnly } from "./checks.ts";
import { makeDefinitions } from "./definitions.ts";
import { partsOf, withPrefix } from "./keys.ts";
import type { Key } from "./model.ts";
import { define, itemsGiven, unreadableDefinition, withGap, withKeywords } from "./modelling.ts";

/** Finds the modules that a loader reads, and says how many positional arguments that took. */
export type ModuleFinder = (run: Evaluator, call: Call) => { modules: Value[]; taken: number };

const inPackage = (run: Evaluator, module: Value | undefined, call: Call): Value[] => {
  if (module?.kind !== "module") return [module ?? call];
  run.spend();
  return [
    module,
    ...run.program.submodules(module, call.at).flatMap((inner) => inPackage(run, inner, call)),
  ];
};

export const findModulesInPackage: Model = (run, call) =>
  run.list(inPackage(run, given(call, "package_module", 0), call), call.at);

export const moduleFinders = {
  modules: (run, call) => ({ modules: withGap(itemsGiven(run, call, "modules", 0)), taken: 1 }),
  module: (_, call) => ({ modules: [given(call, "module", 0) ?? call], taken: 1 }),
  current_module: (run, call) => ({
    modules: [run.program.moduleAt(call.at.source.file, call.at)],
    taken: 0,
  }),
  package_module: (run, call) => ({
    modules: inPackage(run, given(call, "package_module", 0), call),
    taken: 1,
  }),
  package_name(run, call) {
    const name = stringOf(given(call, "package_name", 0));
    return {
      modules: inPackage(
        run,
        name === undefined ? undefined : importModule(run, name, call.at),
        call,
      ),
      taken: 1,
    };
  },
} satisfies Record<string, ModuleFinder>;

const definitionKinds = new Set(["assets", "spec", "job", "asset-job", "schedule", "sensor"]);

/** Whether an opaque value is likely to be definitions. Most are loggers, clients and the like. */
function mayDefine(value: Value): boolean {
  if (value.kind === "unknown")
    return !!value.maybe && (definitionKinds.has(value.maybe.kind) || mayDefine(value.maybe));
  if (value.kind === "list")
    return (
      value.items.some((item) => definitionKinds.has(item.kind)) ||
      (!!value.gap && mayDefine(value.gap))
    );
  if (value.kind === "instance")
    return value.class.externalBases.some((base) => definitionClass.test(base));
  // Such as `@warehouse_asset`, from a library of the user's company.
  if (value.kind === "function")
    return value.decorators.some((each) =>
      each.kind === "external" ? isNamedForAssets(each.name) : mayDefine(each),
    );
  if (value.kind !== "call") return false;
  if (value.name.startsWith("dagster."))
    return (
      definitionClass.test(value.name) || (value.result !== undefined && /asset/i.test(value.name))
    );
  return isNamedForAssets(value.callee.kind === "member" ? value.callee.name : value.name);
}

const definitionClass = /^dagster\.(Assets|Job|Schedule|Sensor)Definition$/;

function isNamedForAssets(dotted: string): boolean {
  const name = dotted.replace(/.*\./, "");
  return /assets?(_|$)|_defs$|asset_specs/.test(name) && !name.includes("key");
}

/** The module's variables, and the items of its lists, that pass the test or cannot be read. */
export function scan(
  run: Evaluator,
  module: ModuleValue,
  wanted: (value: Value) => boolean,
): Value[] {
  const found: Value[] = [];
  for (const value of variablesOf(run, module).values()) {
    if (value.kind !== "list") {
      if (wanted(value) || mayDefine(value)) found.push(value);
    } else if (
      value.items.every((item) => wanted(item) || item.kind === "unknown" || item.kind === "call")
    ) {
      // Dagster takes a list only if it wants every item of it.
      const isOurs = value.items.some(wanted);
      for (const item of withGap(value)) if (isOurs || mayDefine(item)) found.push(item);
    }
  }
  return found;
}

function scanAll(
  run: Evaluator,
  modules: Value[],
  call: Call,
  wanted: (value: Value) => boolean,
): Value[] {
  const found = new Set<Value>();
  for (const module of modules) {
    const own =
      module.kind === "module" ? scan(run, module, wanted) : [unreadableDefinition(module, call)];
    for (const value of own) found.add(value);
  }
  return [...found];
}

export const isDefinition = ({ kind }: Value): boolean => definitionKinds.has(kind);
const isSource = (value: Value): boolean =>
  value.kind === "spec" && value.call.name === "dagster.SourceAsset";
export const isAsset = (value: Value): boolean => value.kind === "assets" || isSource(value);

export const loadAssets =
  (find: ModuleFinder): Model =>
  (run, call) => {
    const { modules, taken } = find(run, call);
    const withSpecs = booleanOf(given(call, "include_specs")) ?? false;
    const found = scanAll(
      run,
      modules,
      call,
      (value) => isAsset(value) || (withSpecs && value.kind === "spec"),
    );
    const [prefix, sourcePrefix] = [
      given(call, "key_prefix", taken + 1),
      given(call, "source_key_prefix"),
    ];
    const [parts, sourceParts] = [partsOf(prefix), partsOf(sourcePrefix)];
    if (!parts || !sourceParts || call.gap)
      return run.list(
        [unreadableDefinition(call.gap ?? (parts ? sourcePrefix : prefix), call)],
        call.at,
      );

    const [group, automation] = [
      given(call, "group_name", taken),
      given(call, "automation_condition"),
    ];
    const assets = prefixSources(prefixAssets(found, parts), sourceParts).filter(
      (value) => value.kind !== "assets" || !isChecksOnly(value),
    );
    const grouped =
      (group ?? automation)
        ? assets.map((value) =>
            mapSpecs(run, value, (spec) => ({
              ...spec,
              group: group ?? spec.group,
              regrouped: { by: call, from: spec.group },
              automation: automation ?? spec.automation,
            })),
          )
        : assets;
    return run.list(grouped, call.at);
  };

export const loadChecks =
  (find: ModuleFinder): Model =>
  (run, call) => {
    const { modules, taken } = find(run, call);
    const prefix = given(call, "asset_key_prefix", taken);
    const parts = partsOf(prefix);
    if (!parts) return run.list([unreadableDefinition(prefix, call)], call.at);
    const found = scanAll(run, modules, call, ({ kind }) => kind === "assets");
    return run.list(
      prefixAssets(found, parts).filter((value) => value.kind === "assets" && isChecksOnly(value)),
      call.at,
    );
  };

export const loadDefinitions =
  (find: ModuleFinder): Model =>
  (run, call) => {
    const { modules, taken } = find(run, call);
    const keywords = ["modules", "resources", "loggers", "executor"].slice(1 - taken);
    const shared = makeDefinitions(run, withKeywords(call, keywords));
    const members = scanAll(run, modules, call, isDefinition);
    return shared.kind === "definitions"
      ? define(run, { ...shared, members })
      : unknownFrom(shared, call.at);
  };

/** As in Dagster, references to a bare spec are prefixed though the spec itself is not. */
function prefixAssets(values: Value[], prefix: string[]): Value[] {
  if (prefix.length === 0) return values;
  const keys = values.flatMap((value): Key[] => {
    if (value.kind === "spec") return isSource(value) ? [] : [value.key];
    return value.kind === "assets"
      ? [...value.specs.map(({ key }) => key), ...value.checks.map(({ asset }) => asset)]
      : [];
  });
  return renamed(values, keys, prefix, false);
}

function prefixSources(values: Value[], prefix: string[]): Value[] {
  if (prefix.length === 0) return values;
  return renamed(
    values,
    values.flatMap((value) => (value.kind === "spec" ? value.key : [])),
    prefix,
    true,
  );
}

function renamed(values: Value[], keys: Key[], prefix: string[], specsToo: boolean): Value[] {
  const affected = new Set(keys.map(({ key }) => key));
  const replace = (key: Key): Key => (affected.has(key.key) ? withPrefix(key, prefix) : key);
  return values.map((value) => {
    if (value.kind === "assets") return replaceKeys(value, replace);
    return value.kind === "spec" && specsToo ? { ...value, key: replace(value.key) } : value;
  });
}
