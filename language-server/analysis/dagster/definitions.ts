/** `Definitions`, repositories, and the functions that give them lazily. */
import { invoke } from "../evaluator/calls.ts";
import { iterate } from "../evaluator/containers.ts";
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { given, isWhole, namedEntries, positionals } from "../evaluator/read.ts";
import { isSequence, native, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Value } from "../evaluator/values.ts";
import { dictFrom } from "../python/models.ts";
import { mapSpecs } from "./assets.ts";
import { isChecksOnly } from "./checks.ts";
import type { Definitions, Spec } from "./model.ts";
import { define, itemsGiven, made, returning, withGap, type Decorate } from "./modelling.ts";
import { resolveRepository } from "./resolve.ts";
import { selector } from "./select.ts";
import { selectionOf } from "./selections.ts";

const memberArguments = { assets: 0, schedules: 1, sensors: 2, jobs: 3, asset_checks: 7 };

export function definitionsOf(call: Call, members: Value[]): Definitions {
  return { kind: "definitions", ...made(call), members, resources: [] };
}

export const makeDefinitions: Model = (run, call) => {
  const members = Object.entries(memberArguments).flatMap(([name, position]) =>
    withGap(itemsGiven(run, call, name, position)),
  );
  return define(run, {
    ...withResources(definitionsOf(call, members), given(call, "resources", 4) ?? call.gap),
    executor: given(call, "executor", 5) ?? call.gap,
    loggers: given(call, "loggers", 6) ?? call.gap,
  });
};

function withResources(definitions: Definitions, dict: Value | undefined): Definitions {
  const added = namedEntries(dict).map(({ name, key, value }) => ({
    key: name,
    at: key.at,
    value,
  }));
  const gap = dict && !isWhole(dict) ? unknownFrom(dict, dict.at) : undefined;
  return {
    ...definitions,
    resources: [...definitions.resources, ...added],
    resourcesGap: definitions.resourcesGap ?? gap,
  };
}

/** A part that is not a `Definitions` stays as an opaque member, which may bring resources too. */
export function merge(call: Call, parts: Value[]): Definitions {
  const merged = definitionsOf(
    call,
    parts.flatMap((part) => (part.kind === "definitions" ? part.members : [part])),
  );
  for (const part of parts) {
    merged.resourcesGap ??=
      part.kind === "definitions" ? part.resourcesGap : unknownFrom(part, call.at);
    if (part.kind !== "definitions") continue;
    merged.resources.push(...part.resources);
    merged.executor ??= part.executor;
    merged.loggers ??= part.loggers;
  }
  return merged;
}

export const mergeDefinitions: Model = (run, call) =>
  define(run, merge(call, withGap({ items: positionals(call), gap: call.gap })));

export const makeRepository: Decorate = (run, call, fn) => {
  const returned = fn ? invoke(run, fn, [], call.at) : call;
  const members = (value: Value): Value[] => {
    if (isSequence(value)) return withGap(iterate(run, value, call.at)).flatMap(members);
    if (value.kind === "dict") return namedEntries(value).flatMap((entry) => members(entry.value));
    return value.kind === "function" ? [invoke(run, value, [], call.at)] : [value];
  };
  const found = members(returned);
  // Its jobs carry their own resources. Those that its assets share are not followed.
  const isPlain =
    call.args.every(({ name }) => name !== "_top_level_resources") &&
    found.every(({ kind }) => kind !== "assets");
  return define(run, {
    ...definitionsOf(call, found),
    fn,
    resourcesGap: isPlain ? undefined : unknownFrom(undefined, call.at),
    // Repositories go back to versions in which these took other config.
    executor: unknownFrom(undefined, call.at),
    loggers: unknownFrom(undefined, call.at),
  });
};

/** `@definitions` marks the function, which a loader calls when it needs the result. */
export const lazyDefinitions: Decorate = (_, call, fn) =>
  fn ? { ...fn, decorators: [...fn.decorators, call] } : call;

export function isLazy(value: Value): value is FunctionValue {
  return (
    value.kind === "function" &&
    value.decorators.some((each) => each.kind === "call" && each.name === "dagster.definitions")
  );
}

export function mapSpecsWith(run: Evaluator, values: Value[], call: Call): Value[] {
  const fn = given(call, "func", 0);
  return values.map((value) =>
    mapSpecs(run, value, (spec) => invoke(run, fn ?? call, [spec], call.at)),
  );
}

/** A selected spec keeps its key, so what cannot be read of the change leaves it as it is. */
export function changeSelected(
  run: Evaluator,
  definitions: Definitions,
  selection: Value,
  change: (spec: Spec) => Value,
): Definitions {
  const select = selector(resolveRepository(definitions, []));
  const keys = select(selectionOf(run, selection, selection.at).query);
  const changeOne = (spec: Spec): Value => {
    const changed = keys?.has(spec.key.key) ? change(spec) : spec;
    return changed.kind === "spec" ? changed : spec;
  };
  return {
    ...definitions,
    members: definitions.members.map((member) => mapSpecs(run, member, changeOne)),
  };
}

const memberTests: Record<string, (member: Value) => boolean> = {
  assets: (member) => member.kind === "spec" || (member.kind === "assets" && !isChecksOnly(member)),
  asset_checks: (member) => member.kind === "assets" && isChecksOnly(member),
  jobs: ({ kind }) => kind === "job" || kind === "asset-job",
  schedules: ({ kind }) => kind === "schedule",
  sensors: ({ kind }) => kind === "sensor",
};

export const definitionsBehaviour: Behaviour<Definitions> = {
  types: () => ["Definitions"],
  attribute(run, self, name, at) {
    const test = Object.hasOwn(memberTests, name) ? memberTests[name] : undefined;
    const opaque = self.members.find(
      (member) => !Object.values(memberTests).some((each) => each(member)),
    );
    const gap = opaque && unknownFrom(opaque, opaque.at);
    if (test) return run.list(self.members.filter(test), at, gap);
    switch (name) {
      case "resources":
        return {
          ...dictFrom(
            run,
            self.resources.map(({ key, value }) => [key, value]),
            at,
          ),
          gap: self.resourcesGap,
        };
      case "with_resources":
        return native((_, call) => withResources(self, given(call, "resources", 0)), at);
      case "map_asset_specs":
      case "map_resolved_asset_specs":
      case "permissive_map_resolved_asset_specs":
        return native((inner, call) => {
          const fn = given(call, "func", 0) ?? call;
          const change = (spec: Spec): Value => invoke(inner, fn, [spec], call.at);
          const selection = given(call, "selection", 1);
          return selection
            ? changeSelected(inner, self, selection, change)
            : { ...self, members: mapSpecsWith(inner, self.members, call) };
        }, at);
      case "get_all_asset_specs":
      case "resolve_all_asset_specs": {
        const specs = self.members.flatMap((member) =>
          member.kind === "assets" ? member.specs : member.kind === "spec" ? member : [],
        );
        const hidden = self.members.find((member) => member.kind === "assets" && member.gap);
        return returning(
          run.list(specs, at, gap ?? (hidden && unknownFrom(undefined, hidden.at))),
          at,
        );
      }
      case "with_definition_metadata_update":
      case "get_repository_def":
        return returning(self, at);
      default:
        return undefined;
    }
  },
};
