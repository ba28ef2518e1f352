/** Something that takes run config: a job, or the assets of a `materialize` call. */
import type { AssetJob, Assets, Op, OpGraph, OpJob, ResourceUse } from "../dagster/model.ts";
import type { Repository, ResolvedJob } from "../dagster/repository.ts";
import { given, isWhole, itemsOf, namedEntries } from "../evaluator/read.ts";
import type { Call, Value } from "../evaluator/values.ts";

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
}

/** A job of a code location, which lends it assets and resources. */
export function boundJob(repository: Repository, { definition, assets }: ResolvedJob): Runnable {
  const selected = new Set(
    assets?.flatMap((key) => repository.assetsByKey.get(key)?.[0]?.definition ?? []),
  );
  const provided = [...repository.resources].map(([key, { value }]) => [key, value] as const);
  const own = definition.kind === "job" ? ownResources([definition]) : assetResources(repository);
  const runs = ({ execution }: Assets): boolean => execution === "materializable";
  // A job takes the checks of its assets along, unless its selection says otherwise.
  const mayJoin = (each: Assets): boolean =>
    selected.has(each) ? !runs(each) : !assets || each.specs.length === 0;
  return {
    graph: definition.kind === "job" ? definition.graph : undefined,
    assets: [...selected].filter(runs),
    bystanders: () => repository.assetDefinitions.filter(mayJoin),
    hasUnknownOps: repository.gaps.length > 0,
    resources: new Map([...provided, ...own.resources]),
    hasUnknownResources: !repository.resourcesComplete || own.hasUnknownResources,
    config: jobConfig(definition),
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

export function materialization(call: Call): Runnable {
  const list = given(call, "assets", 0);
  const all = itemsOf(list).filter((item) => item.kind === "assets");
  const own = ownResources(all);
  const resources = given(call, "resources");
  const isPartial = given(call, "selection") !== undefined || call.gap !== undefined;
  const runs = ({ execution }: Assets): boolean => !isPartial && execution === "materializable";
  return {
    assets: all.filter(runs),
    bystanders: () => all.filter((each) => !runs(each)),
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
  return given(call, "config") ?? call.gap;
}

type Resources = Pick<Runnable, "resources" | "hasUnknownResources">;

/** What definitions bring along, from `resource_defs` or `with_resources`. */
function ownResources(definitions: { call: Call; boundResources?: Value[] }[]): Resources {
  const dicts = definitions
    .flatMap(({ call, boundResources = [] }) => [
      ...boundResources,
      given(call, "resource_defs") ?? call.gap,
    ])
    .filter((dict) => dict !== undefined);
  return {
    resources: new Map(dicts.flatMap(namedEntries).map(({ name, value }) => [name, value])),
    hasUnknownResources: !dicts.every(isWhole),
  };
}

const brought = new WeakMap<Repository, Resources>();

export function assetResources(repository: Repository): Resources {
  const resources = brought.get(repository) ?? ownResources(repository.assetDefinitions);
  brought.set(repository, resources);
  return resources;
}

/** The ops and assets whose bodies a run executes. */
export function computationsOf({
  graph,
  assets,
}: Pick<Runnable, "graph" | "assets">): (Op | Assets)[] {
  return [...nodesIn(graph ? [graph] : assets)].filter((node) => node.kind !== "graph");
}

/** These definitions and, at any depth, those that they invoke. */
export function nodesIn(roots: (Op | OpGraph | Assets)[]): Set<Op | OpGraph | Assets> {
  const found = new Set(roots);
  for (const node of found) {
    const graph = node.kind === "assets" ? node.graph : node;
    if (graph?.kind === "graph") for (const { definition } of graph.nodes) found.add(definition);
  }
  return found;
}

export function resourceKeysOf(runnable: Runnable): Set<string> {
  return new Set(
    computationsOf(runnable).flatMap((each) => resourcesUsedBy(each).map(({ key }) => key)),
  );
}

/** With the IO managers that single outputs name. */
export function resourcesUsedBy(definition: Op | Assets): ResourceUse[] {
  const outputs = given(definition.call, definition.kind === "op" ? "out" : "outs");
  if (!outputs) return definition.resources;
  const declarations =
    outputs.kind === "dict" ? namedEntries(outputs).map(({ value }) => value) : [outputs];
  const managers = declarations.flatMap((declaration): ResourceUse[] => {
    const key = declaration.kind === "call" ? given(declaration, "io_manager_key") : undefined;
    return key?.kind === "str" ? [{ key: key.value, via: "io_manager_key", at: key.at }] : [];
  });
  return [...definition.resources, ...managers];
}
