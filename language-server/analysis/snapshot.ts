/** Fills what could not be read from source with what Dagster last loaded. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Graph, Job } from "../../common/model/graph.ts";
import { groupOf } from "./dagster/assets.ts";
import type { Spec } from "./dagster/model.ts";

/**
 * Source wins for what it resolved. The snapshot adds definitions only while the source has an
 * opaque part, since otherwise whatever it alone holds has been deleted since. Assets that were
 * inferred from runs are the exception: source may not name them at all.
 */
export function fillIn(
  read: Graph,
  loaded: Graph,
  specOf: (key: AssetKey) => Spec | undefined,
): Graph {
  const loadedAssets = new Map(loaded.assets.map((asset) => [asset.key, asset]));
  const loadedJobs = new Map(loaded.jobs.map((job) => [job.name, job]));
  const isOpaque = read.unknown.length > 0;
  const add = <Item>(own: Item[], others: Item[], id: (item: Item) => string): Item[] => {
    const present = new Set(own.map(id));
    return isOpaque ? [...own, ...others.filter((item) => !present.has(id(item)))] : own;
  };

  const assets = read.assets.map((asset) => {
    const other = loadedAssets.get(asset.key);
    if (!other) return asset;
    if (!asset.span) return isOpaque || other.inferred ? other : asset;
    const meant = (dep: AssetKey): AssetKey =>
      (asset.unsureDeps?.includes(dep) &&
        !other.deps.includes(dep) &&
        other.deps.find((each) => each.endsWith(`/${dep}`))) ||
      dep;
    const spec = specOf(asset.key);
    const deps = [
      ...new Set([
        ...asset.deps.map(meant),
        ...(other.inferred || spec?.depsGap ? other.deps : []),
      ]),
    ];
    return {
      ...asset,
      deps,
      unsureDeps: undefined,
      group: spec && groupOf(spec) === undefined ? other.group : asset.group,
      partitions: asset.partitions?.kind === "unknown" ? other.partitions : asset.partitions,
    };
  });
  const named = new Set(assets.flatMap(({ deps }) => deps));
  const keys = new Set(assets.map(({ key }) => key));
  const jobNames = new Set(read.jobs.map(({ name }) => name));
  const added = loaded.assets.filter(
    ({ key, inferred }) =>
      !keys.has(key) && (isOpaque || named.has(key) || (inferred && jobNames.has(inferred.job))),
  );

  const fillJob = (job: Job): Job => {
    const other = loadedJobs.get(job.name);
    const isOpen =
      job.kind === "assets"
        ? isOpaque || job.assets.length === 0
        : read.unknown.some(({ label }) => label === job.name);
    return other && isOpen ? { ...other, span: job.span } : job;
  };
  // With one opaque part, whatever only Dagster found has come from there.
  const [onlyOpaque, otherOpaque] = read.unknown;
  const located = (asset: Asset): Asset =>
    asset.span || otherOpaque || asset.execution === "external"
      ? asset
      : { ...asset, span: onlyOpaque?.span };
  const byName = ({ name }: { name: string }): string => name;
  return {
    assets: [
      ...assets.filter(({ key, span }) => span ?? (named.has(key) || loadedAssets.has(key))),
      ...added,
    ].map(located),
    checks: add(read.checks, loaded.checks, ({ asset, name }) => `${asset}:${name}`),
    jobs: add(read.jobs.map(fillJob), loaded.jobs, byName),
    schedules: add(
      read.schedules.map((schedule) =>
        schedule.cron.length > 0
          ? schedule
          : {
              ...schedule,
              ...loaded.schedules.find(({ name }) => name === schedule.name),
              span: schedule.span,
            },
      ),
      loaded.schedules,
      byName,
    ),
    sensors: add(read.sensors, loaded.sensors, byName),
    resources: add(read.resources, loaded.resources, ({ key }) => key),
    unknown: [],
  };
}
