/** Dagster's objects as values. Each definition keeps the call that made it, arguments and all. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Asset, Partitioning } from "../../../common/model/graph.ts";
import type { AssetQuery } from "../../../common/model/selection/query.ts";
import type { DbtGraph, DbtNode } from "../dbt/nodes.ts";
import type { Call, FunctionValue, Parameter, Unknown, Value } from "../evaluator/values.ts";
import type { TemplateMistake } from "../jinja/values.ts";
import type { Place } from "../syntax/source.ts";
import type { Pipeline, PipelineTarget } from "./pipeline-model.ts";

declare module "../evaluator/values.ts" {
  interface Modelled {
    value: Definition | Key | Selection | Output | Invocable | Hook;
    definition: Definition;
    key: Key;
  }
}

export type Definition =
  | Spec
  | Assets
  | Partitions
  | Op
  | OpGraph
  | OpJob
  | AssetJob
  | Instigator
  | ResourceDefinition
  | Component
  | Definitions;

interface Made {
  /** The definition's name where there is one to point at, or else the call. */
  at: Place;
  /** For a bare decorator, a call with no arguments. Its `name` tells `asset` from `multi_asset`. */
  call: Call;
  /** The decorated function. */
  fn?: FunctionValue;
  description?: string;
  /** The calls of the project's functions that were under way when it was made, outermost first. */
  madeIn?: Call[];
}

export interface Key {
  kind: "key";
  key: AssetKey;
  parts: string[];
  at: Place;
  /** The string or name that spells the last part. */
  token: Place;
}

export interface Dependency {
  /** With any loader's prefix. `ResolvedAsset` has what it turns out to mean. */
  key: Key;
  via: "parameter" | "ins" | "deps";
  /** The parameter, or the entry of `ins` or `deps`. */
  at: Place;
  parameter?: Parameter;
  /** The `AssetIn` or `AssetDep`, if there is one. */
  call?: Call;
  /** The parameter's annotation comes from a library, so it could be a resource instead. */
  maybeResource?: boolean;
}

/** One asset: an `AssetSpec`, `AssetOut` or `SourceAsset`, or what `@asset` says of its own. */
export interface Spec extends Made {
  kind: "spec";
  key: Key;
  deps: Dependency[];
  /** Set if there may be more dependencies than these. */
  depsGap?: Unknown;
  /** Absent if none is set, and unknown if it cannot be read. */
  group?: Value;
  /** Set by a loader that gave it its group, with the one that it had. */
  regrouped?: { by: Call; from: Value | undefined };
  partitions?: Value;
  automation?: Value;
  kinds: string[];
  owners: string[];
  tags: Record<string, string>;
  ioManagerKey?: Value;
  /** The calls that have since changed what a step can see of it. */
  changedAt?: Place[];
  /** Its name among a multi-asset's `outs`. */
  output?: string;
  /** Set if it may have other tags, kinds or owners than these. */
  labelsGap?: Unknown;
  /** Set if an integration worked it out. `at` is then its model, resource or stream. */
  integration?: "dbt" | "dlt" | "sling";
}

export interface CheckSpec {
  name: string;
  asset: Key;
  blocking: boolean;
  description?: string;
  at: Place;
  call: Call;
}

export interface ResourceUse {
  key: string;
  via: "parameter" | "required_resource_keys" | "io_manager_key" | "hook";
  at: Place;
  parameter?: Parameter;
}

export interface Hook {
  kind: "hook";
  resources: ResourceUse[];
  at: Place;
}

/** An `AssetsDefinition`: any of the asset and check decorators. */
export interface Assets extends Made {
  kind: "assets";
  /** The op's name, which a loader's prefix does not change. */
  opName?: string;
  execution: Asset["execution"];
  specs: Spec[];
  checks: CheckSpec[];
  resources: ResourceUse[];
  /** Each dict that `with_resources` has given it. */
  boundResources?: Value[];
  /** The body of a graph-backed asset. */
  graph?: OpGraph;
  /** Set if it may define more assets than `specs`. */
  gap?: Unknown;
  /** The whole project that its models are from, with the key of each node that it needed. */
  dbt?: { graph: DbtGraph; keys: ReadonlyMap<DbtNode, AssetKey> };
}

export interface Partitions extends Made {
  kind: "partitions";
  form: Partitioning["kind"];
  /** For a partition set of Dagster 0.11 or 0.12. */
  set?: { name: string | undefined; pipeline: PipelineTarget | undefined };
}

export interface Port {
  name: string;
  at: Place;
  /** An input's parameter. One of type `Nothing` has none. */
  parameter?: Parameter;
  /** The `In` or `Out`, if there is one. */
  declaration?: Value;
  dynamic?: boolean;
}

interface NodeDefinition extends Made {
  name: string | undefined;
  /** Parameters first, in order. */
  inputs: Port[];
  outputs: Port[];
  /** False if `ins` or `out` could not be read in full. */
  portsKnown: boolean;
  configured?: Configured;
}

/** On a copy made by `configured`. */
export interface Configured {
  of: Value;
  /** The config, or the function that maps to it. */
  config: Value | undefined;
  call: Call;
}

export interface Op extends NodeDefinition {
  kind: "op";
  resources: ResourceUse[];
}

export interface OpGraph extends NodeDefinition {
  kind: "graph";
  nodes: Invocation[];
  /** Each `.map(...)` and `.collect()` in the body, misused or not. */
  fans: { method: "map" | "collect"; receiver: Output; call: Call }[];
  /** Where the body loops over, unpacks or indexes a single output. */
  takenApart?: { output: Output; at: Place }[];
  /** Whether the body makes calls that were not followed, which may pass outputs on. */
  hasUnreadCalls?: boolean;
  /** What the hooks on its nodes require, at any depth. */
  hookUses?: Set<ResourceUse>;
  returned?: { value: Value; at: Place };
  /** Set if the body may invoke more than `nodes`. */
  gap?: Unknown;
}

/** An op or graph after `alias`, `tag` or `with_hooks`, not yet invoked. */
export interface Invocable {
  kind: "invocable";
  definition: Op | OpGraph;
  alias?: Value;
  hookUses?: ResourceUse[];
  at: Place;
}

export interface Invocation {
  /** The alias, or else the definition's name, with `_2` and so on for repeats. */
  name: string;
  definition: Op | OpGraph | Assets;
  call: Call;
  /** By input name: an `Output`, a list of them, or whatever else was passed. */
  inputs: Map<string, { value: Value; at: Place }>;
}

/** What invoking an op gives inside a graph's body, or with no `node` the graph's own input. */
export interface Output {
  kind: "output";
  node?: Invocation;
  name: string;
  /**
   * `dynamic` still needs `map` or `collect`. `mapped` is the element that `map` hands to its
   * function, and `collected` is the result of `collect`.
   */
  flow: "plain" | "dynamic" | "mapped" | "collected";
  at: Place;
}

/** From `@job`, `to_job` or `@pipeline`. */
export interface OpJob extends Made {
  kind: "job";
  name: string | undefined;
  graph: OpGraph;
  partitions?: Value;
  /** Each dict that `with_top_level_resources` has given it. */
  boundResources?: Value[];
  /** What its own hooks require. */
  hookUses?: ResourceUse[];
  pipeline?: Pipeline;
}

export interface AssetJob extends Made {
  kind: "asset-job";
  name: string | undefined;
  selection: Selection;
  partitions?: Value;
}

export interface Instigator extends Made {
  kind: "schedule" | "sensor";
  name: string | undefined;
  /** Jobs where they could be read. For `target=` assets, an asset job with no name. */
  targets: Value[];
  /** Assets given as `target=`, which join the code location. */
  assets: Value[];
  pipeline?: PipelineTarget;
  partitionSet?: Partitions;
  /** Set where they follow from partitions, and are not arguments of the call. */
  cron?: string;
  timezone?: string;
}

/** From `@resource` or `@io_manager`. A Pythonic resource is an instance, or a library's call. */
export interface ResourceDefinition extends Made {
  kind: "resource";
  configured?: Configured;
}

/** One document of a `defs.yaml`, at its `type`. */
export interface Component extends Made {
  kind: "component";
  /** A class of the project, a library's name for one, or unknown. */
  type: Value;
  /** As it is written, with its templates not filled in. */
  document: Value;
  /** The document's text. */
  whole: Place;
  mistakes: ComponentMistake[];
  links: Link[];
  /** What it adds to the code location. */
  members: Value[];
}

/** A dotted name in a `defs.yaml`, and the Python that it names. */
export interface Link {
  at: Place;
  to: Place;
}

export type ComponentMistake =
  | TemplateMistake
  /** A part of a dotted name is sure not to be in the module before it. */
  | { is: "absent-name"; at: Place; owner: string; name: string; among: string[] }
  | { is: "absent-path"; at: Place; path: string; wanted: string };

/** `Definitions`, a merge of them, a repository, or all that a module or folder holds. */
export interface Definitions extends Made {
  kind: "definitions";
  /** Assets, checks, jobs, schedules and sensors, and opaque values that stand among them. */
  members: Value[];
  resources: ProvidedResource[];
  /** Set if there may be more resources than these. */
  resourcesGap?: Unknown;
  /** Set if it joins several that Dagster keeps apart, each with its own names and keys. */
  joinsRepositories?: boolean;
  /** For the jobs that have none of their own. */
  executor?: Value;
  loggers?: Value;
}

export interface ProvidedResource {
  key: string;
  at: Place;
  value: Value;
}

export interface Selection {
  kind: "selection";
  query: Query;
  at: Place;
}

export type Query = AssetQuery<Key, Place>;
