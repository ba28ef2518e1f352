/** What the editor needs to know about a selection: its name, and the partition it last ran for. */
import { createHash } from "node:crypto";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { RunSpec, Selection } from "../../common/model/run.ts";

/** What presets and remembered choices belong to. */
export type Target = Pick<RunSpec, "location" | "selection">;

const maxSlugLength = 80;

/** The same for two selections of the same things, in whichever order. */
export function selectionName(selection: Selection): string {
  switch (selection.kind) {
    case "assets":
      return selection.keys.toSorted().join(", ");
    case "query":
      return selection.query;
    case "checks":
      return selection.checks
        .map(({ asset, name }) => `${asset}:${name}`)
        .sort()
        .join(", ");
    case "job":
      return [selection.name ?? "job", selection.mode, selection.preset].filter(Boolean).join("/");
  }
}

/** A folder name that is readable where it can be, and differs whenever the selections do. */
export function selectionSlug(selection: Selection): string {
  const name = selectionName(selection);
  const slug = name.replaceAll(", ", "+").replaceAll("/", ".");
  const isReversible = /^\w[\w-]*((\/|, )[\w-]+)*$/.test(name);
  if (isReversible && slug.length <= maxSlugLength) return slug;
  const digest = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${slug.replaceAll(/[^\w+-]+/g, "_").slice(0, maxSlugLength)}-${digest}`;
}

export function selectedAssets(selection: Selection): AssetKey[] {
  if (selection.kind === "assets") return selection.keys;
  return selection.kind === "checks" ? selection.checks.map(({ asset }) => asset) : [];
}

/** Taken from history, as the lens's title is, so that a click runs what the lens says. */
export function lastAttemptedPartition(
  graph: Graph | undefined,
  statuses: AssetStatus[],
  assets: AssetKey[],
): string | undefined {
  // An unpartitioned asset has a partition in its history if a partitioned job built it.
  const partitioned = new Set(graph?.assets.filter((asset) => asset.partitions).map((a) => a.key));
  const selected = new Set(assets);
  const [newest] = statuses
    .filter(({ key }) => selected.has(key) && partitioned.has(key))
    .flatMap(({ attempt }) => (attempt?.partition === undefined ? [] : [attempt]))
    .sort((a, b) => b.at - a.at);
  const isRange = newest?.partition?.includes("...");
  return isRange ? undefined : newest?.partition;
}
