/** `AssetSpec` and `SourceAsset`, and the attributes that every way of declaring an asset shares. */
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import {
  argumentOf,
  given,
  isWhole,
  itemsOf,
  namedEntries,
  stringOf,
  stringsOf,
} from "../evaluator/read.ts";
import { isOpaque, native, none, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Unknown, Value } from "../evaluator/values.ts";
import { dictFrom, objectWith } from "../python/models.ts";
import { joinDependencies, listedDependencies, type Dependencies } from "./dependencies.ts";
import { keyOf } from "./keys.ts";
import type { Key, Spec } from "./model.ts";
import { define, made, unreadableDefinition } from "./modelling.ts";

export function newSpec(
  call: Call,
  key: Key,
  dependencies: Dependencies,
  fn?: FunctionValue,
): Spec {
  const computeKind = stringOf(given(call, "compute_kind"));
  const tags = namedEntries(given(call, "tags")).map(
    ({ name, value }) => [name, stringOf(value) ?? ""] as const,
  );
  const { at, description } = made(call, fn, key.token);
  return {
    kind: "spec",
    at,
    call,
    fn,
    description,
    key,
    deps: dependencies.deps,
    depsGap: dependencies.depsGap,
    group: given(call, "group_name") ?? call.gap,
    partitions: given(call, "partitions_def") ?? call.gap,
    automation: given(call, "automation_condition") ?? given(call, "auto_materialize_policy"),
    kinds: [...stringsOf(given(call, "kinds")), ...(computeKind ? [computeKind] : [])],
    owners: stringsOf(given(call, "owners")),
    tags: Object.fromEntries(tags),
    ioManagerKey: given(call, "io_manager_key"),
    labelsGap: ["tags", "kinds", "owners"].map((name) => gapIn(given(call, name))).find(Boolean),
  };
}

/** Why a list or dict of strings may hold others than those that were read. */
function gapIn(labels: Value | undefined): Unknown | undefined {
  if (!labels) return undefined;
  const items = [...itemsOf(labels), ...namedEntries(labels).map(({ value }) => value)];
  const unread = isWhole(labels) ? items.find(isOpaque) : labels;
  return unread && unknownFrom(unread, labels.at);
}

export const makeSpec: Model = (run, call) => {
  const written = given(call, "key", 0);
  const key = written && keyOf(run, written);
  if (key?.kind !== "key") return unreadableDefinition(key ?? call.gap, call);
  const dependencies = listedDependencies(run, given(call, "deps") ?? call.gap);
  return define(run, newSpec(call, key, dependencies));
};

/** `replace_attributes`, or with `merges` its sibling `merge_attributes`. */
export function changeSpec(run: Evaluator, spec: Spec, call: Call, merges: boolean): Value {
  const written = given(call, "key");
  const key = written ? keyOf(run, written) : (call.gap ?? spec.key);
  if (key.kind !== "key") return unreadableDefinition(key, call);
  const update = newSpec(call, key, listedDependencies(run, given(call, "deps")));
  const has = (name: string): boolean => argumentOf(call, name) !== undefined;
  const labelsGap = spec.labelsGap ?? update.labelsGap;
  const isSeen = has("metadata") || has("partitions_def");
  const changedAt = isSeen ? [...(spec.changedAt ?? []), call.at] : spec.changedAt;
  if (merges) {
    const [kinds, owners] = [
      [...spec.kinds, ...update.kinds],
      [...spec.owners, ...update.owners],
    ];
    return {
      ...spec,
      ...joinDependencies(spec, update),
      kinds: [...new Set(kinds)],
      owners,
      labelsGap,
      changedAt,
      tags: { ...spec.tags, ...update.tags },
    };
  }
  return {
    ...spec,
    key,
    labelsGap,
    changedAt,
    ...(has("deps") && { deps: update.deps, depsGap: update.depsGap }),
    ...(has("description") && { description: update.description }),
    ...(has("group_name") && { group: update.group }),
    ...(has("partitions_def") && { partitions: update.partitions }),
    ...(has("automation_condition") && { automation: update.automation }),
    ...(has("kinds") && { kinds: update.kinds }),
    ...(has("owners") && { owners: update.owners }),
    ...(has("tags") && { tags: update.tags }),
  };
}

export const specBehaviour: Behaviour<Spec> = {
  types: ({ call }) => [call.name === "dagster.SourceAsset" ? "SourceAsset" : "AssetSpec"],
  attribute(run, self, name, at) {
    const texts = (items: string[]): Value[] => items.map((item) => str(item, at));
    switch (name) {
      case "key":
        return self.key;
      case "group_name":
        return self.group ?? none(at);
      case "partitions_def":
        return self.partitions ?? none(at);
      case "metadata":
        return given(self.call, name) ?? self.call.gap ?? run.dict(at);
      case "description":
        return self.description === undefined ? undefined : str(self.description, at);
      case "kinds":
        return run.sequence("set", texts(self.kinds), at);
      case "owners":
        return run.list(texts(self.owners), at);
      case "tags":
        return dictFrom(
          run,
          Object.entries(self.tags).map(([tag, value]) => [tag, str(value, at)]),
          at,
        );
      case "deps":
        return run.list(
          self.deps.map(({ key }) => objectWith({ asset_key: key }, at)),
          at,
          self.depsGap,
        );
      case "replace_attributes":
      case "_replace":
      case "merge_attributes":
        return native(
          (inner, call) => changeSpec(inner, self, call, name === "merge_attributes"),
          at,
        );
      case "with_io_manager_key":
        return native(
          (_, call) => ({ ...self, ioManagerKey: given(call, "io_manager_key", 0) }),
          at,
        );
      default:
        return undefined;
    }
  },
};
