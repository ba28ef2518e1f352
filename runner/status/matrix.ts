/** Builds the step-by-partition matrix from the store. No Python runs for this. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Stretch } from "../../common/model/asset-status.ts";
import type { Asset, Graph, Job } from "../../common/model/graph.ts";
import { foldStates, type MatrixSection, type Subject } from "../../common/model/partitions.ts";
import type { Selection } from "../../common/model/run.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import type { History } from "../store/history.ts";
import type { LocationPartitions } from "../store/partitions/catalogue.ts";
import { KeySet, noPartitions } from "../store/partitions/key-set.ts";
import { partitionedJob, trackOf } from "../store/partitions/subjects.ts";
import type { Judge } from "./judge.ts";

interface Row {
  subject: Subject;
  label: string;
  /** Undefined without partitions. */
  set: string | undefined;
}

export function matrix(
  history: History,
  judge: Judge,
  request: MatrixRequest,
): MatrixSection[] | undefined {
  const { backfill } = request;
  const selection = backfill ? history.backfills.find(backfill)?.spec.selection : request.selection;
  const graph = history.snapshots.graph(request.location);
  const location = history.catalogue.location(request.location);
  const rows = graph && location && rowsOf(graph, location, selection);
  if (!rows) return undefined;

  const covered = backfill && history.backfills.partitions(backfill);
  const stretchesOf = (subject: Subject, keys: KeySet): Stretch[] =>
    backfill
      ? foldStates(history.partitions.plain(subject, keys, backfill))
      : judge.stretches(subject, keys);
  const sections: MatrixSection[] = [];
  for (const [set, members] of Map.groupBy(rows, (row) => row.set)) {
    const all = set === undefined ? noPartitions : location.keys(set);
    if (!all) return undefined;
    const isCovered = (key: string): boolean =>
      members.some(({ subject }) => covered?.includes(subject, key));
    const keys = covered && set !== undefined ? new KeySet(all.keys.filter(isCovered)) : all;
    sections.push({
      title: set && location.layout.sets[set]?.summary,
      set,
      keys: keys.keys,
      multi: set !== undefined && location.layout.sets[set]?.kind === "multi",
      rows: members.map(({ subject, label }) => ({
        subject,
        label,
        stretches: stretchesOf(subject, keys),
      })),
      latest: backfill ? 0 : latestIndex(history, members, keys),
    });
  }
  // A rollup reads well below what it sums up.
  return sections.sort((a, b) => Number(a.title === undefined) - Number(b.title === undefined));
}

function rowsOf(
  graph: Graph,
  location: LocationPartitions,
  selection: Selection | undefined,
): Row[] | undefined {
  if (selection === undefined)
    return assetRows(
      graph,
      location,
      graph.assets.map(({ key }) => key),
    );
  if (selection.kind === "assets") return assetRows(graph, location, selection.keys);
  if (selection.kind !== "job") return undefined;

  const job = graph.jobs.find(({ name }) => name === selection.name);
  if (job?.kind !== "ops") return job && assetRows(graph, location, selection.assets ?? job.assets);
  const partitioned = partitionedJob(location.layout, selection);
  return partitioned
    ? opRows(job, trackOf(job.name, partitioned.partitionSet), partitioned.set)
    : [];
}

function assetRows(
  graph: Graph,
  location: LocationPartitions,
  keys: AssetKey[],
): Row[] | undefined {
  const assets = new Map(graph.assets.map((asset) => [asset.key, asset]));
  const chosen = keys.flatMap((key) => assets.get(key) ?? []);
  if (chosen.length < keys.length) return undefined;

  const sets = new Map(location.layout.assets.map(({ key, set }) => [key, set]));
  const checks = Map.groupBy(graph.checks, ({ asset }) => asset);
  const parentsOf = ({ deps }: Asset): Asset[] => deps.flatMap((key) => assets.get(key) ?? []);
  const shown = chosen.filter(
    ({ key, execution, freshness }) => execution === "materializable" || sets.has(key) || freshness,
  );
  return upstreamFirst(shown, parentsOf).flatMap(({ key: asset }) => {
    const set = sets.get(asset);
    const names = (checks.get(asset) ?? []).map(({ name }) => name);
    return [
      { subject: { asset }, label: asset, set },
      ...names.map((check) => ({ subject: { asset, check }, label: check, set })),
    ];
  });
}

function opRows(
  { name, ops, edges }: Extract<Job, { kind: "ops" }>,
  job: string,
  set: string,
): Row[] {
  const inputs = Map.groupBy(edges, ({ to }) => to);
  const ordered = upstreamFirst(
    ops.map((op) => op.name),
    (op) => inputs.get(op)?.map(({ from }) => from) ?? [],
  );
  return [
    { subject: { job }, label: name, set },
    ...ordered.map((op) => ({ subject: { job, op }, label: op, set })),
  ];
}

function latestIndex({ cells }: History, rows: Row[], keys: KeySet): number | undefined {
  let latest: number | undefined;
  let latestAt = 0;
  for (const { subject } of rows) {
    const results = cells.results(subject, keys);
    for (let index = 0; index < results.length; index++) {
      const at = Math.abs(results[index] ?? 0);
      if (at > latestAt) [latest, latestAt] = [index, at];
    }
  }
  return latest;
}
