/** Puts a location's definitions together: which key each dependency means, and each job's assets. */
import { addTo } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { baseName, parentPath } from "../../../common/project/paths.ts";
import { isOpaque, unknownFrom, type Unknown, type Value } from "../evaluator/values.ts";
import { groupOf } from "./assets.ts";
import type {
  AssetJob,
  Assets,
  Definitions,
  Instigator,
  OpJob,
  Partitions,
  Spec,
} from "./model.ts";
import type { PipelineTarget } from "./pipeline-model.ts";
import { partitionsOf, type Repository, type ResolvedAsset } from "./repository.ts";
import { namedKeys, reachesUnread, selector } from "./select.ts";
import { shiftedCron, timeWindowsOf } from "./time-windows.ts";

/** `unread` says which parts of the imported files could not be evaluated. */
export function resolveRepository(definitions: Definitions, unread: Unknown[]): Repository {
  const repository: Repository = {
    definitions,
    assets: [],
    assetsByKey: new Map(),
    assetDefinitions: [],
    checks: [],
    jobs: [],
    instigators: [],
    resources: new Map(definitions.resources.map((resource) => [resource.key, resource])),
    gaps: unread.map((cause) => ({ label: baseName(cause.at.source.file), cause })),
    resourcesComplete: !definitions.resourcesGap && unread.length === 0,
  };
  const jobs: (OpJob | AssetJob)[] = [];
  const members = new Set(definitions.members);
  const partitionSets = new Set<Partitions>();
  for (const member of members) {
    if (member.kind === "spec") addAsset(repository, member, undefined);
    else if (member.kind === "assets") addAssets(repository, member);
    else if (member.kind === "job" || member.kind === "asset-job") jobs.push(member);
    else if (member.kind === "graph")
      jobs.push({
        kind: "job",
        at: member.at,
        call: member.call,
        fn: member.fn,
        name: member.name,
        graph: member,
      });
    else if (member.kind === "partitions") partitionSets.add(member);
    else if (member.kind === "schedule" || member.kind === "sensor") {
      repository.instigators.push(withPipeline(member, definitions));
      if (member.partitionSet) partitionSets.add(member.partitionSet);
      for (const job of member.targets) members.add(job);
    } else if (isOpaque(member) || member.kind === "instance" || member.kind === "function")
      addGap(repository, member);
  }
  // A target's asset joins the location only if nothing else has defined its key.
  for (const target of repository.instigators.flatMap(({ assets }) => assets)) {
    if (target.kind !== "assets" || members.has(target)) continue;
    members.add(target);
    if (!target.specs.some(({ key }) => repository.assetsByKey.has(key.key)))
      addAssets(repository, target);
  }
  resolveDependencies(repository);

  const select = selector(repository);
  const isExecutable = (key: AssetKey): boolean =>
    !!repository.assetsByKey.get(key)?.some(({ definition }) => definition);
  repository.jobs = jobs.map((definition) => {
    if (definition.kind === "job") {
      const own = [...partitionSets].filter(({ set }) => isTarget(definition, set?.pipeline));
      return { definition, named: [], partitionSets: own };
    }
    const { query } = definition.selection;
    const selected = select(query);
    return {
      definition,
      assets: selected && [...selected].filter(isExecutable),
      isUnsure: !selected || reachesUnread(repository, query),
      named: namedKeys(query),
    };
  });
  repository.instigators = repository.instigators.map((each) =>
    withPartitionTimes(repository, each),
  );
  return repository;
}

/** A schedule that is built from a job ticks when that job's time windows end. */
function withPartitionTimes(repository: Repository, schedule: Instigator): Instigator {
  const { call, targets } = schedule;
  if (call.name !== "dagster.build_schedule_from_partitioned_job") return schedule;
  const job = repository.jobs.find(({ definition }) => definition === targets[0]);
  const partitions = job && partitionsOf(repository, job);
  const windows = partitions?.kind === "partitions" ? timeWindowsOf(partitions.call) : undefined;
  return windows
    ? { ...schedule, cron: shiftedCron(windows, call), timezone: windows.timezone }
    : schedule;
}

function withPipeline(instigator: Instigator, { members }: Definitions): Instigator {
  const { pipeline } = instigator;
  return pipeline
    ? { ...instigator, targets: members.filter((member) => isTarget(member, pipeline)) }
    : instigator;
}

function isTarget(job: Value, target: PipelineTarget | undefined): boolean {
  return job.kind === "job" && job.name !== undefined && job.name === target?.name;
}

function addAssets(repository: Repository, definition: Assets): void {
  repository.assetDefinitions.push(definition);
  for (const spec of definition.specs) addAsset(repository, spec, definition);
  for (const check of definition.checks) repository.checks.push({ check, definition });
  if (definition.gap) {
    const label = definition.opName ?? definition.fn?.node.name.id ?? "assets";
    repository.gaps.push({
      label,
      cause: { ...definition.gap, at: definition.at },
      fn: definition.fn,
    });
  }
}

function addAsset(repository: Repository, spec: Spec, definition: Assets | undefined): void {
  const asset: ResolvedAsset = {
    index: repository.assets.length,
    key: spec.key.key,
    spec,
    definition,
    upstream: [],
  };
  repository.assets.push(asset);
  addTo(repository.assetsByKey, asset.key, asset);
}

function addGap(repository: Repository, value: Value): void {
  const cause = unknownFrom(value.kind === "function" ? value.decorators.at(-1) : value, value.at);
  const origin = cause.maybe ?? value;
  const assetsFn = origin.kind === "assets" ? origin.fn : undefined;
  const name = origin.kind === "call" ? origin.name.replace(/.*\./, "") : assetsFn?.node.name.id;
  const fn = value.kind === "function" ? value : assetsFn;
  const isKnown = repository.gaps.some(
    (gap) => gap.cause.at === cause.at && gap.cause.reason === cause.reason,
  );
  if (!isKnown)
    repository.gaps.push({ label: name || labelOfFile(cause.at.source.file), cause, fn });
}

/** Every component's file has the same name, so its folder says more. */
function labelOfFile(file: string): string {
  return baseName(/^(defs|component)\.ya?ml$/.test(baseName(file)) ? parentPath(file) : file);
}

function resolveDependencies({ assets, assetsByKey, resources }: Repository): void {
  let prefixed: Map<string, ResolvedAsset[]> | undefined;
  for (const asset of assets) {
    for (const dependency of asset.spec.deps) {
      const { key, parts } = dependency.key;
      let target = assetsByKey.get(key)?.[0];
      if (!target && parts.length === 1) {
        prefixed ??= prefixedByName(assets);
        const [only, other] =
          prefixed.get(key)?.filter(({ spec }) => groupOf(spec) === groupOf(asset.spec)) ?? [];
        const isOwn =
          only === asset || (!!asset.definition && only?.definition === asset.definition);
        if (only && !other && !isOwn) target = only;
      }
      if (!dependency.maybeResource || (target && !resources.has(key)))
        asset.upstream.push({ dependency, key: target?.key ?? key, target });
    }
  }
}

/** The assets whose keys have several parts, by the last of them. */
function prefixedByName(assets: ResolvedAsset[]): Map<string, ResolvedAsset[]> {
  const index = new Map<string, ResolvedAsset[]>();
  for (const asset of assets) {
    const { parts } = asset.spec.key;
    if (parts.length > 1) addTo(index, parts.at(-1) ?? "", asset);
  }
  return index;
}
