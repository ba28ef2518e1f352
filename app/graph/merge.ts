/**
 * Fills what could not be read from source with what Dagster last loaded. Source wins for what it
 * resolved, and a loaded definition lasts only as long as the code that made it.
 */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Graph, Job, Origin, Schedule, Snapshot } from "../../common/model/graph.ts";
import { externalAsset } from "../../language-server/analysis/graph.ts";
import type { Reading } from "../../language-server/analysis/reading.ts";
import { mergeConditionSensors } from "./merge-sensors.ts";
import { Provenance } from "./provenance.ts";

export function mergeGraph(reading: Reading, snapshot: Snapshot | undefined): Graph {
  const read = reading.graph;
  if (!snapshot) return read;
  const loaded = snapshot.graph;
  const provenance = new Provenance(reading, loaded);
  const withLoaded = <Item extends { origin?: Origin }>(
    own: Item[],
    others: Item[],
    id: (item: Item) => string,
  ): Item[] => {
    const known = new Set(own.map(id));
    const added = others.filter(
      (item) => !known.has(id(item)) && provenance.sourcesOf(item).length > 0,
    );
    return [...own, ...added];
  };
  const byName = ({ name }: { name: string }): string => name;

  const assets = mergeAssets(reading, loaded, provenance);
  const keys = new Set(assets.map(({ key }) => key));
  const unknown = provenance.unloaded(snapshot.at);
  const jobs = withLoaded(
    read.jobs.map((job) => fillJob(read, loaded, job, unknown.length > 0)),
    loaded.jobs,
    byName,
  );
  const provided = new Set(read.resources.map(({ key }) => key));
  const resources = reading.hasAllResources && read.unknown.length === 0 ? [] : loaded.resources;
  const merged: Graph = {
    assets,
    checks: withLoaded(
      read.checks,
      loaded.checks.filter(({ asset }) => keys.has(asset)),
      ({ asset, name }) => `${asset}:${name}`,
    ),
    jobs: jobs.map((job) =>
      job.kind === "assets" ? { ...job, assets: job.assets.filter((key) => keys.has(key)) } : job,
    ),
    schedules: withLoaded(
      read.schedules.map((schedule) => fillSchedule(loaded, schedule)),
      loaded.schedules,
      byName,
    ),
    sensors: withLoaded(read.sensors, loaded.sensors, byName),
    resources: [...read.resources, ...resources.filter(({ key }) => !provided.has(key))],
    unknown,
    components: loaded.components,
  };
  return { ...merged, sensors: mergeConditionSensors(reading, loaded, merged) };
}

function mergeAssets(reading: Reading, loaded: Graph, provenance: Provenance): Asset[] {
  const { assets: read, jobs, checks } = reading.graph;
  const loadedByKey = new Map(loaded.assets.map((asset) => [asset.key, asset]));
  // An asset with no span is only named by others.
  const defined = read.filter(({ span }) => span);
  const merged = new Map(
    defined.map((asset) => [asset.key, fillAsset(reading, asset, loadedByKey.get(asset.key))]),
  );

  const jobNames = new Set(jobs.map(({ name }) => name));
  for (const asset of loaded.assets.filter(({ key }) => !merged.has(key))) {
    const [source, otherSource] = provenance.sourcesOf(asset);
    // Runs of Dagster 0.11 tell of assets that source may not name at all.
    if (asset.inferred ? !jobNames.has(asset.inferred.job) : !source || isUntracedExternal(asset))
      continue;
    merged.set(asset.key, {
      ...asset,
      span: asset.span ?? (otherSource ? undefined : source?.span),
    });
  }

  const named = new Set([
    ...[...merged.values()].flatMap(({ deps }) => deps),
    ...checks.map(({ asset }) => asset),
  ]);
  const isOpenEnded = provenance.sourcesOf({}).length > 0;
  const wasNamed = new Set(loaded.assets.flatMap(({ deps }) => deps));
  // Dagster makes an external asset of each key that is only named, and that goes with its naming.
  for (const asset of loaded.assets.filter(isUntracedExternal)) {
    const { key } = asset;
    if (!merged.has(key) && (named.has(key) || (isOpenEnded && !wasNamed.has(key))))
      merged.set(key, asset);
  }
  for (const key of named) if (!merged.has(key)) merged.set(key, externalAsset(key));
  return [...merged.values()];
}

function isUntracedExternal({ execution, origin }: Asset): boolean {
  return execution === "external" && !origin;
}

function fillAsset(reading: Reading, asset: Asset, loaded: Asset | undefined): Asset {
  if (!loaded) return asset;
  const meant = (dep: AssetKey): AssetKey => {
    if (!asset.unsureDeps?.includes(dep) || loaded.deps.includes(dep)) return dep;
    return loaded.deps.find((each) => each.endsWith(`/${dep}`)) ?? dep;
  };
  const doubts = reading.doubtsAbout(asset.key);
  const more = (loaded.inferred ?? doubts.deps) ? loaded.deps : [];
  return {
    ...asset,
    deps: [...new Set([...asset.deps.map(meant), ...more])],
    unsureDeps: undefined,
    hasUnreadDeps: undefined,
    group: doubts.group ? loaded.group : asset.group,
    automation: doubts.automation ? loaded.automation : asset.automation,
    partitions: asset.partitions?.kind === "unknown" ? loaded.partitions : asset.partitions,
  };
}

function fillJob({ unknown }: Graph, loaded: Graph, job: Job, hasUnloaded: boolean): Job {
  const other = loaded.jobs.find(({ name }) => name === job.name);
  if (job.kind === "assets") {
    if (other?.kind !== "assets" || !job.unsure) return job;
    return { ...other, span: job.span, unsure: hasUnloaded || undefined };
  }
  return other && unknown.some(({ label }) => label === job.name)
    ? { ...other, span: job.span }
    : job;
}

function fillSchedule(loaded: Graph, schedule: Schedule): Schedule {
  if (schedule.cron.length > 0) return schedule;
  const other = loaded.schedules.find(({ name }) => name === schedule.name);
  return { ...schedule, ...other, span: schedule.span };
}
