/** Something that takes run config: a job, or the assets of a `materialize` call. */
import { cachedBy } from "../../../common/collections.ts";
import type { AssetJob, Assets, Op, OpGraph, OpJob } from "../dagster/model.ts";
import { isLoose, type Repository, type ResolvedJob } from "../dagster/repository.ts";
import { argumentOf, given, isWhole, itemsOf, namedEntries } from "../evaluator/read.ts";
import type { Call, Value } from "../evaluator/values.ts";
import type { Choice } from "./builtin-schemas.ts";

export interface Runnable {
  /** An op job's body. */
  graph?: OpGraph;
  /** The assets that are sure to run. */
  assets: Assets[];
  /** Assets and checks that may or may not run. Finding them is a pass over the location. */
  bystanders: () => Assets[];
  hasUnknownOps: boolean;
  resources: Map<string, Value>;
  hasUnknownResources: boolean;
  /** The job's own `config=`. */
  config?: Value;
  /** A selection of ops or solids may cut any edge, and config then supplies that input. */
  mayBeCut?: boolean;
  executor?: Choice;
  loggers?: Choice;
}

const runs = ({ execution }: Assets): boolean => execution === "materializable";

/** A job of a code location, which lends it assets and resources. */
export function boundJob(repository: Repository, { definition, assets }: ResolvedJob): Runnable {
  if (definition.kind === "job" && definition.pipeline) return pipelineRun(definition);
  if (definition.kind === "job") {
    const resources = withProvided(repository, ownResources([definition]));
    return { ...unboundJob(definition), ...resources, ...choicesOf(repository, definition.call) };
  }
  const selected = assets?.flatMap((key) => repository.assetsByKey.get(key)?.[0]?.definition ?? []);
  const runnable = {
    ...boundAssets(repository, selected ?? []),
    ...choicesOf(repository, definition.call),
    config: jobConfig(definition),
  };
  return selected ? runnable : { ...runnable, bystanders: () => repository.assetDefinitions };
}

export function boundAssets(repository: Repository, assets: Assets[]): Runnable {
  const selected = new Set(assets);
  // A run takes the checks of its assets along, unless its selection says otherwise.
  const mayJoin = (each: Assets): boolean =>
    selected.has(each) ? !runs(each) : each.specs.length === 0;
  return {
    assets: [...selected].filter(runs),
    bystanders: () => repository.assetDefinitions.filter(mayJoin),
    hasUnknownOps: repository.gaps.length > 0,
    ...assetResources(repository),
    ...choicesOf(repository),
  };
}

/** A job's own executor and loggers win over those of its location. */
function choicesOf(repository: Repository, job?: Call): Pick<Runnable, "executor" | "loggers"> {
  const { definitions, resourcesComplete } = repository;
  // Loose definitions get these from whatever puts them together.
  const otherwise = resourcesComplete && !isLoose(repository) ? "default" : undefined;
  const own = (name: string): Value | undefined => job && (given(job, name) ?? job.gap);
  return {
    executor: own("executor_def") ?? definitions.executor ?? otherwise,
    loggers: own("logger_defs") ?? definitions.loggers ?? otherwise,
  };
}

/** A job as its variable holds it, to which resources may yet be given. */
export function unboundJob(definition: OpJob | OpGraph): Runnable {
  const isJob = definition.kind === "job";
  return {
    graph: isJob ? definition.graph : definition,
    assets: [],
    bystanders: () => [],
    hasUnknownOps: false,
    resources: ownResources([definition]).resources,
    hasUnknownResources: true,
    config: isJob ? jobConfig(definition) : undefined,
  };
}

/** A pipeline in one of its modes. With no mode named, that is its only one, if it has only one. */
export function pipelineRun(job: OpJob, modeName?: string, selectsSolids = false): Runnable {
  const { modes = [], modesKnown } = job.pipeline ?? {};
  const only = modesKnown && modes.length === 1 ? modes[0] : undefined;
  const mode = modes.find(({ name }) => name === modeName) ?? only;
  return {
    ...unboundJob(job.graph),
    mayBeCut: selectsSolids,
    resources: mode?.resources ?? new Map<string, Value>(),
    hasUnknownResources: mode?.hasUnknownResources ?? true,
  };
}

export function materialization(call: Call): Runnable {
  const list = given(call, "assets", 0);
  const all = itemsOf(list).filter((item) => item.kind === "assets");
  const own = ownResources(all);
  const resources = given(call, "resources");
  const isPartial = given(call, "selection") !== undefined || call.gap !== undefined;
  return {
    assets: isPartial ? [] : all.filter(runs),
    bystanders: () => all.filter((each) => isPartial || !runs(each)),
    hasUnknownOps:
      !isWhole(list) ||
      list.kind === "dict" ||
      list.items.some(({ kind }) => kind !== "assets" && kind !== "spec"),
    resources: new Map([
      ...namedEntries(resources).map(({ name, value }) => [name, value] as const),
      ...own.resources,
    ]),
    hasUnknownResources:
      own.hasUnknownResources ||
      call.gap !== undefined ||
      (resources !== undefined && !isWhole(resources)),
  };
}

function jobConfig({ call }: OpJob | AssetJob): Value | undefined {
  const config = argumentOf(call, "config")?.value;
  return config?.kind === "none" ? undefined : (config ?? call.gap);
}

export type Resources = Pick<Runnable, "resources" | "hasUnknownResources">;

/** What definitions bring along, from `resource_defs` or `with_resources`. */
function ownResources(definitions: Bringer[]): Resources {
  const dicts = new Set<Value>();
  for (const definition of definitions) for (const dict of dictsOf(definition)) dicts.add(dict);
  return {
    resources: new Map([...dicts].flatMap(namedEntries).map(({ name, value }) => [name, value])),
    hasUnknownResources: ![...dicts].every(isWhole),
  };
}

interface Bringer {
  call: Call;
  boundResources?: Value[];
}

const dictsOf = cachedBy(({ call, boundResources = [] }: Bringer): Value[] =>
  boundResources.concat(given(call, "resource_defs") ?? call.gap ?? []),
);

function withProvided({ resources, resourcesComplete }: Repository, own: Resources): Resources {
  const provided = [...resources].map(([key, { value }]) => [key, value] as const);
  return {
    resources: new Map([...provided, ...own.resources]),
    hasUnknownResources: !resourcesComplete || own.hasUnknownResources,
  };
}

/** What a location provides, and what any of its assets brings along for them all. */
export const assetResources = cachedBy((repository: Repository): Resources =>
  withProvided(repository, ownResources(repository.assetDefinitions)),
);

type Node = Op | OpGraph | Assets;

/** The ops and assets whose bodies a run executes. */
export function computationsOf({
  graph,
  assets,
}: Pick<Runnable, "graph" | "assets">): (Op | Assets)[] {
  return withNested(graph ? [graph] : assets).filter((node) => node.kind !== "graph");
}

/** These definitions and, at any depth, those that they invoke. */
export function withNested(roots: Node[]): Node[] {
  const nested = new Set<Node>();
  const enter = (node: Node): void => {
    const graph = node.kind === "assets" ? node.graph : node;
    if (graph?.kind === "graph") for (const { definition } of graph.nodes) nested.add(definition);
  };
  roots.forEach(enter);
  nested.forEach(enter);
  return roots.concat([...nested]);
}

export function resourceKeysOf(runnable: Runnable): Set<string> {
  return new Set(computationsOf(runnable).flatMap((each) => each.resources.map(({ key }) => key)));
}
