/** Turns a location's repository into the plain graph that other processes see. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { withDefaultSensor } from "../../common/model/condition-sensors.ts";
import type { Asset, Graph, Job, Opaque, Schedule, Sensor } from "../../common/model/graph.ts";
import { groupOf } from "./dagster/assets.ts";
import { jobNameOf } from "./dagster/automation.ts";
import * as conditions from "./dagster/condition-sensors.ts";
import { queueOf } from "./integrations/table.ts";
import type { Component, Instigator } from "./dagster/model.ts";
import { describePartitions } from "./dagster/partitions.ts";
import { assetsOfComponent } from "./dagster/repository.ts";
import type { Repository, ResolvedAsset, ResolvedJob } from "./dagster/repository.ts";
import { wiringOf } from "./dagster/wiring.ts";
import { given, stringOf, stringsOf } from "./evaluator/read.ts";
import type { Value } from "./evaluator/values.ts";
import { describePipeline, inferredAssets } from "./solids/describe.ts";
import { spanOf, textOf } from "./syntax/source.ts";

export function graphOf(repository: Repository, components: Component[]): Graph {
  const assets = new Map(inferredAssets(repository).map((asset) => [asset.key, asset]));
  for (const asset of repository.assets) {
    if (asset.definition ?? !assets.has(asset.key))
      assets.set(asset.key, assetOf(asset, repository.gaps.length > 0));
  }
  for (const component of components) {
    const span = spanOf(component.at);
    for (const { key, spec } of assetsOfComponent(repository, component)) {
      const asset = assets.get(key);
      if (asset && spec.at !== component.at) asset.component = span;
    }
  }
  const named = [...assets.values()].flatMap(({ deps }) => deps);
  for (const key of [...named, ...repository.checks.map(({ check }) => check.asset.key)]) {
    if (!assets.has(key)) assets.set(key, externalAsset(key));
  }

  const unknown = folded(
    repository.gaps.map(({ label, cause }) => ({
      label,
      reason: cause.reason,
      span: spanOf(cause.at),
    })),
  );
  const jobs = new Map<string, Job>();
  for (const job of repository.jobs) {
    const { definition } = job;
    if (definition.name !== undefined) jobs.set(definition.name, jobOf(job, definition.name));
    const gap = definition.kind === "job" ? wiringOf(definition.graph).gap : undefined;
    if (gap)
      unknown.push({ label: definition.name ?? "job", reason: gap.reason, span: spanOf(gap.at) });
  }
  const unnamedJobs = repository.jobs
    .map(({ definition }) => definition)
    .filter(({ call }) => call.name.endsWith("job"));
  for (const { kind, name, at } of [...unnamedJobs, ...repository.instigators]) {
    if (name === undefined)
      unknown.push({
        label: kind.replace("asset-", ""),
        reason: "its name cannot be read from source",
        span: spanOf(at),
      });
  }

  const instigators = (kind: Instigator["kind"]): (Instigator & { name: string })[] =>
    repository.instigators.filter(
      (each): each is Instigator & { name: string } =>
        each.kind === kind && each.name !== undefined,
    );
  return {
    assets: [...assets.values()],
    checks: repository.checks.map(({ check: { asset, name, blocking, description, at } }) => ({
      asset: asset.key,
      name,
      blocking,
      description,
      span: spanOf(at),
    })),
    jobs: [...jobs.values()],
    schedules: instigators("schedule").map(scheduleOf),
    sensors: sensorsOf(repository, instigators("sensor")),
    resources: [...repository.resources.values()].map(({ key, at, value }) => ({
      key,
      span: spanOf(at),
      ...describeResource(value),
    })),
    unknown,
  };
}

function sensorsOf(repository: Repository, written: (Instigator & { name: string })[]): Sensor[] {
  const sensors = written.map((sensor): Sensor => ({
    name: sensor.name,
    description: sensor.description,
    span: spanOf(sensor.at),
    jobs: sensor.targets.flatMap((job) => jobNameOf(job) ?? []),
    ...(conditions.isForConditions(sensor) && {
      forConditions: true,
      covers: conditions.coveredBy(repository, sensor),
    }),
  }));
  // A target that cannot be read may leave nothing for the default sensor.
  const isSure = sensors.every(({ forConditions, covers }) => !forConditions || covers);
  const conditioned = isSure ? conditions.conditioned(repository) : [];
  return withDefaultSensor(sensors, conditioned, conditions.conditionedJobs(repository));
}

/** What one factory makes many times over is one opaque node. */
function folded(nodes: Opaque[]): Opaque[] {
  const groups = new Map<string, { node: Opaque; count: number }>();
  for (const node of nodes) {
    const id = JSON.stringify([node.span, node.reason]);
    const group = groups.get(id) ?? { node, count: 0 };
    groups.set(id, { ...group, count: group.count + 1 });
  }
  return [...groups.values()].map(({ node, count }) =>
    count > 1 ? { ...node, label: `${node.label} and ${count - 1} more` } : node,
  );
}

function assetOf({ key, spec, definition, upstream }: ResolvedAsset, hasGaps: boolean): Asset {
  const unsure = upstream.filter(
    ({ target, dependency }) => hasGaps && !target && dependency.key.parts.length === 1,
  );
  const resources = definition?.resources.map((use) => use.key) ?? [];
  return {
    key,
    deps: [...new Set(upstream.map((each) => each.key))],
    unsureDeps: unsure.length > 0 ? unsure.map((each) => each.key) : undefined,
    hasUnreadDeps: spec.depsGap && true,
    group: groupOf(spec) ?? "default",
    execution: definition?.execution ?? "external",
    kinds: spec.kinds,
    owners: spec.owners,
    tags: spec.tags,
    resources: [...new Set(resources)],
    partitions: spec.partitions && describePartitions(spec.partitions),
    automation:
      spec.automation &&
      textOf(spec.automation.at)
        .replace(/\b(\w+\.)?AutomationCondition\./g, "")
        .replace(/\s+/g, " "),
    queue: queueOf(definition?.fn),
    description: spec.description,
    span: spanOf(spec.at),
  };
}

export function externalAsset(key: AssetKey): Asset {
  return {
    key,
    deps: [],
    group: "default",
    execution: "external",
    kinds: [],
    owners: [],
    tags: {},
    resources: [],
  };
}

function jobOf(job: ResolvedJob, name: string): Job {
  const { definition, assets = [] } = job;
  const { description, partitions, at } = definition;
  const common = {
    name,
    description,
    span: spanOf(at),
    partitions: partitions && describePartitions(partitions),
  };
  if (definition.kind === "asset-job")
    return { ...common, kind: "assets", assets, unsure: job.isUnsure || undefined };
  const { ops, edges } = wiringOf(definition.graph);
  const described = ops.map(({ name: path, node: { definition: op } }) => ({
    name: path,
    description: op.description,
    queue: queueOf(op.fn),
    span: spanOf(op.at),
  }));
  return { ...common, kind: "ops", ops: described, edges, ...describePipeline(job) };
}

const cronPositions: Record<string, number | undefined> = {
  "dagster.schedule": 0,
  "dagster.ScheduleDefinition": 1,
};

export function scheduleOf({
  name,
  description,
  at,
  call,
  targets,
  cron: derived,
  timezone,
}: Instigator & { name: string }): Schedule {
  const cron = given(call, "cron_schedule", cronPositions[call.name]);
  const single = derived ?? stringOf(cron);
  return {
    name,
    description,
    span: spanOf(at),
    cron: single === undefined ? stringsOf(cron) : [single],
    timezone: timezone ?? stringOf(given(call, "execution_timezone")),
    job: jobNameOf(targets[0]) ?? stringOf(given(call, "job_name")),
  };
}

function describeResource(value: Value): { type?: string; description?: string } {
  if (value.kind === "instance") return { type: value.class.name, description: value.class.doc };
  if (value.kind === "resource") return { type: value.fn?.name, description: value.description };
  const name = value.kind === "call" || value.kind === "external" ? value.name : "";
  return { type: name.split(".")[1] };
}
