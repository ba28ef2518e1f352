/** Resources that are required but not provided. */
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { isResourceClass } from "../../analysis/config/annotations.ts";
import { nestedResources, partialResource } from "../../analysis/config/definition-config.ts";
import {
  assetResources,
  boundJob,
  computationsOf,
  materialization,
  type Resources,
} from "../../analysis/config/runnable.ts";
import { hookUses } from "../../analysis/dagster/hooks.ts";
import type { Assets, Instigator, Op, ResourceUse } from "../../analysis/dagster/model.ts";
import { resourceUses, roleOf } from "../../analysis/dagster/parameters.ts";
import type { ResolvedAsset, ResolvedJob } from "../../analysis/dagster/repository.ts";
import { given } from "../../analysis/evaluator/read.ts";
import type { Call, FunctionValue, Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { renameParameter } from "../core/variables.ts";

type Provided = ReadonlyMap<string, Value>;

export function missingResources(context: LocationContext): Finding[] {
  const { repository } = context;
  if (!context.knowsAllResources) return [];
  const check = (provided: Provided, uses: ResourceUse[], fn?: FunctionValue): Finding[] =>
    unmet(provided, uses).map((use) => missing(context, provided, use, fn));
  const checkRun = (
    { resources, hasUnknownResources }: Resources,
    users: (Op | Assets)[],
    more: ResourceUse[] = [],
  ): Finding[] =>
    hasUnknownResources
      ? []
      : [
          ...users
            .filter((user) => user.resources.some(({ key }) => !resources.has(key)))
            .flatMap((user) => check(resources, user.resources, user.fn)),
          ...check(resources, [...more, ...usesByResources(resources, users)]),
          ...partialsWithoutKey(resources, users),
        ];
  const checkJob = (job: ResolvedJob): Finding[] => {
    const { definition } = job;
    if (definition.kind === "asset-job")
      return checkRun(assetResources(repository), [], hookUses(definition.call));
    if (definition.pipeline) return [];
    const run = boundJob(repository, job);
    const ofHooks = [...(definition.hookUses ?? []), ...(definition.graph.hookUses ?? [])];
    return checkRun(run, computationsOf(run), ofHooks);
  };
  const shared = new Map([...repository.resources].map(([key, { value }]) => [key, value]));
  return [
    ...checkRun(
      assetResources(repository),
      computationsOf({ assets: repository.assetDefinitions }),
      repository.assets.filter(({ spec }) => spec.ioManagerKey).flatMap(managerOfSpec),
    ),
    ...repository.jobs.flatMap(checkJob),
    ...repository.instigators.flatMap((each) => check(shared, resourcesOf(each), each.fn)),
  ];
}

/** A key on a spec that is written apart from its definition, or has none. */
function managerOfSpec({ spec, definition }: ResolvedAsset): ResourceUse[] {
  const key = spec.ioManagerKey;
  const isNeeded = definition
    ? definition.call.name === "dagster.multi_asset"
    : spec.call.name === "dagster.SourceAsset" &&
      !given(spec.call, "io_manager_def") &&
      !given(spec.call, "resource_defs");
  return key?.kind === "str" && isNeeded
    ? [{ key: key.value, via: "io_manager_key", at: key.at }]
    : [];
}

/** What the `@resource`s that are in use require in their turn. */
function usesByResources(provided: Provided, users: (Op | Assets)[]): ResourceUse[] {
  return [...provided].flatMap(([key, resource]) =>
    resource.kind === "resource" && isUsed(key, users)
      ? resourceUses(resource.call, undefined)
      : [],
  );
}

function isUsed(key: string, users: (Op | Assets)[]): boolean {
  return users.some((user) => user.resources.some((use) => use.key === key));
}

/** A nested resource that is configured at launch needs a key, under which its config can go. */
function partialsWithoutKey(provided: Provided, users: (Op | Assets)[]): Finding[] {
  const values = [...provided.values()];
  if (values.some(({ kind }) => kind === "unknown")) return [];
  return [...provided].flatMap(([key, outer]) => {
    if (outer.kind !== "instance" || !outer.call) return [];
    return nestedResources(outer.class, outer.call).flatMap(({ value, at }) => {
      const type = value.kind === "call" ? partialResource(value) : undefined;
      // One call that runs twice may be behind a cache, so places are compared.
      if (!type || values.some((each) => each.at === value.at) || !isUsed(key, users)) return [];
      const message = `This \`${type.name}\` is configured at launch, so the same object also needs a key of its own among the resources.`;
      return finding("missing-resource", at, message);
    });
  });
}

/** The mistake is the call's, since the same assets may be given their resources elsewhere. */
export function resourcesMissingFrom(call: Call): Finding[] {
  const run = materialization(call);
  if (run.hasUnknownResources) return [];
  const uses = computationsOf(run).flatMap(({ resources }) => resources);
  // `materialize_to_memory` supplies every IO manager.
  const needed =
    call.name === "dagster.materialize" ? uses : uses.filter(({ via }) => via !== "io_manager_key");
  const keys = [...new Set(unmet(run.resources, needed).map(({ key }) => key))];
  if (keys.length === 0) return [];
  return [
    finding(
      "missing-resource",
      calleePlace(call),
      `These assets also need ${listNames(keys, "and")} in \`resources=\`.`,
    ),
  ];
}

function unmet(provided: Provided, uses: ResourceUse[]): ResourceUse[] {
  return uses.filter((use) => use.key !== "io_manager" && !provided.has(use.key) && isSure(use));
}

/** A library's class is judged by its name, and one that is no resource makes its parameter an input. */
function isSure({ parameter }: ResourceUse): boolean {
  const type = parameter?.annotation;
  return (
    type?.kind !== "external" || /^dagster.*(Resource|Client|IOManager|Definition)$/.test(type.name)
  );
}

function missing(
  { sources, repository }: LocationContext,
  provided: Provided,
  use: ResourceUse,
  fn: FunctionValue | undefined,
): Finding {
  const { key, at, parameter } = use;
  const ofItsClass = [...provided].find(
    ([, value]) => value.kind === "instance" && value.class === parameter?.annotation,
  );
  const meant = ofItsClass?.[0] ?? nearest(key, provided.keys());
  const known = provided.size > 0 ? ` The keys are ${listNames([...provided.keys()], "and")}.` : "";
  const home =
    repository.definitions.call.name === "dagster.repository"
      ? "resource_defs"
      : "Definitions(resources=...)";
  const advice = meant === undefined ? ` Add it to \`${home}\`.${known}` : didYouMean(meant);
  const fix =
    fn && parameter
      ? renameParameter(fn, parameter, meant)
      : sources.rename(spanOf(at), key, meant);
  return finding("missing-resource", at, `No resource has the key \`${key}\`.${advice}`, fix);
}

function resourcesOf({ fn, call }: Instigator): ResourceUse[] {
  const parameters =
    fn?.parameters.filter((parameter, index) =>
      index > 0 ? roleOf(parameter, index) === "resource" : isResourceClass(parameter.annotation),
    ) ?? [];
  return [
    ...parameters.map((parameter): ResourceUse => ({
      key: parameter.name,
      via: "parameter",
      at: parameter.at,
      parameter,
    })),
    ...resourceUses(call, undefined),
  ];
}
