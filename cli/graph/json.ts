/** The graph for programs. Every list is sorted, so that two outputs can be compared as text. */
import { relative } from "node:path";
import { keyParts, type AssetKey } from "../../common/model/asset-key.ts";
import { defaultSensorName } from "../../common/model/condition-sensors.ts";
import type { Graph, Job } from "../../common/model/graph.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";

// Dagster adds these itself where needed, so their presence says nothing about a project.
const builtInSensors = [defaultSensorName, "default_auto_materialize_sensor"];

export function graphAsJson(graph: Graph, top: string): JsonObject {
  return {
    assets: sortedBy(graph.assets, ({ key }) => userString(key)).map(
      ({ key, deps, unsureDeps, hasUnreadDeps, group, partitions, execution }) => ({
        key: userString(key),
        deps: deps
          .filter((dep) => !unsureDeps?.includes(dep))
          .map(userString)
          .sort(),
        ...(unsureDeps && { unsure_deps: unsureDeps.map(userString).sort() }),
        ...(hasUnreadDeps && { unread_deps: true }),
        group,
        partitions: partitions && partitions.kind !== "unknown" ? partitions.kind : null,
        materializable: execution === "materializable",
      }),
    ),
    checks: sortedBy(graph.checks, ({ asset, name }) => `${asset} ${name}`).map(
      ({ asset, name }) => ({ asset: userString(asset), name }),
    ),
    jobs: sortedBy(graph.jobs, ({ name }) => name).map(jobAsJson),
    schedules: sortedBy(graph.schedules, ({ name }) => name).map(({ name, cron, job }) => ({
      name,
      cron: cron.length > 1 ? cron : (cron[0] ?? null),
      job: job ?? null,
    })),
    sensors: graph.sensors
      .map(({ name }) => name)
      .filter((name) => !builtInSensors.includes(name))
      .sort(),
    unknown: graph.unknown.map(({ label, reason, span }) => ({
      label,
      reason,
      file: relative(top, span.file),
      line: span.start.line + 1,
    })),
  };
}

function jobAsJson(job: Job): Json {
  if (job.kind === "assets")
    return {
      name: job.name,
      assets: job.assets.map(userString).sort(),
      ...(job.unsure && { unsure: true }),
    };
  const pairs = new Map(job.edges.map((edge) => [`${edge.from} ${edge.to}`, edge]));
  const edges = sortedBy([...pairs.values()], ({ from, to }) => `${from} ${to}`).map(
    ({ from, to }) => [from, to],
  );
  return { name: job.name, nodes: job.ops.map(({ name }) => name).sort(), edges };
}

const userString = (key: AssetKey): string => keyParts(key).join("/");

function sortedBy<Item>(items: Item[], label: (item: Item) => string): Item[] {
  return items.toSorted((a, b) => Number(label(a) > label(b)) - Number(label(a) < label(b)));
}
