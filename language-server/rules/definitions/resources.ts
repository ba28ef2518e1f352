/** Resources that are required but not provided, or read but not required. */
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { isResourceClass } from "../../analysis/config/annotations.ts";
import {
  assetResources,
  boundJob,
  computationsOf,
  materialization,
  resourcesUsedBy,
} from "../../analysis/config/runnable.ts";
import type { Assets, Instigator, Op, ResourceUse } from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import { given, isWhole, itemsOf, namedEntries, stringOf } from "../../analysis/evaluator/read.ts";
import type { Call, FunctionValue, Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { contextReads } from "../core/bodies.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { renameParameter } from "../core/variables.ts";

type Provided = ReadonlyMap<string, Value>;

export function missingResources(context: LocationContext): Finding[] {
  const { repository } = context;
  if (!context.knowsAllResources) return [];
  const shared = new Map([...repository.resources].map(([key, { value }]) => [key, value]));
  const check = (provided: Provided, users: (Op | Assets)[]): Finding[] =>
    users
      .filter((user) => resourcesUsedBy(user).some(({ key }) => !provided.has(key)))
      .flatMap((user) =>
        unmet(provided, resourcesUsedBy(user)).map((use) =>
          missing(context, provided, use, user.fn),
        ),
      );

  const brought = assetResources(repository);
  const assets = computationsOf({ assets: repository.assetDefinitions });
  const jobs = repository.jobs
    .filter(({ definition }) => definition.kind === "job" && !definition.pipeline)
    .map((job) => boundJob(repository, job));
  return [
    ...(brought.hasUnknownResources ? [] : check(brought.resources, assets)),
    ...jobs.flatMap((job) =>
      job.hasUnknownResources ? [] : check(job.resources, computationsOf(job)),
    ),
    ...repository.instigators.flatMap((instigator) =>
      unmet(shared, resourcesOf(instigator)).map((use) =>
        missing(context, shared, use, instigator.fn),
      ),
    ),
  ];
}

/** The mistake is the call's, since the same assets may be given their resources elsewhere. */
export function resourcesMissingFrom(call: Call): Finding[] {
  const run = materialization(call);
  if (run.hasUnknownResources) return [];
  const uses = computationsOf(run).flatMap(resourcesUsedBy);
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
  { sources }: LocationContext,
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
  const advice =
    meant === undefined ? ` Add it to \`Definitions(resources=...)\`.${known}` : didYouMean(meant);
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
  const listed = itemsOf(given(call, "required_resource_keys")).flatMap((item): ResourceUse[] => {
    const key = stringOf(item);
    return key === undefined ? [] : [{ key, via: "required_resource_keys", at: item.at }];
  });
  return [
    ...parameters.map((parameter): ResourceUse => ({
      key: parameter.name,
      via: "parameter",
      at: parameter.at,
      parameter,
    })),
    ...listed,
  ];
}

export function undeclaredResources(context: LocationContext): Finding[] {
  return context.computations.flatMap((definition) => {
    const reads = contextReads(context, definition, "resources").filter(
      ({ of }) => of.kind === "member" && of.name === "resources",
    );
    const declared = reads.length > 0 ? declaredKeys(definition) : undefined;
    if (!declared) return [];
    const undeclared = reads.filter(
      ({ name }) => !declared.includes(name) && !alwaysThere.test(name),
    );
    const isSolid = usesSolidsApi(definition);
    return undeclared.map(({ name, at }) => {
      const advice =
        didYouMean(nearest(name, declared)) ||
        ` Add it to \`required_resource_keys\`${isSolid ? "" : ", or take it as a parameter"}.`;
      return finding(
        "undeclared-resource",
        at,
        `\`${name}\` is not among the resources that this ${isSolid ? "solid" : definition.kind === "op" ? "op" : "asset"} requires.${advice}`,
      );
    });
  });
}

// A step also gets the IO managers of its inputs, whose keys are declared upstream.
const alwaysThere = /^_|^original_resource_dict$|io_manager$/;

function declaredKeys(definition: Op | Assets): string[] | undefined {
  const { call, fn } = definition;
  const brought = given(call, "resource_defs");
  const lists = [given(call, "required_resource_keys"), brought].filter(
    (list) => list !== undefined,
  );
  const isKnown = lists.every(
    (list) => isWhole(list) && itemsOf(list).every((key) => stringOf(key)),
  );
  if (call.gap || !isKnown) return undefined;
  const parameters = fn?.parameters.map(({ name }) => name) ?? [];
  return [
    ...resourcesUsedBy(definition).map(({ key }) => key),
    ...namedEntries(brought).map(({ name }) => name),
    ...parameters.slice(1),
  ];
}
