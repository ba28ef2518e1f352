/** What the backfill dialog holds, and the request that it stands for. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { BackfillSpec, GapState } from "../../common/model/backfill.ts";
import { parseConfigYaml } from "../../common/model/config/yaml.ts";
import type { Graph } from "../../common/model/graph.ts";
import { rangeAround, type KeyRange } from "../../common/model/key-ranges.ts";
import type { MatrixSection } from "../../common/model/partitions.ts";
import type { Selection } from "../../common/model/run.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import { indexAssets, isRunnable, reachIn } from "../assets/asset-index.ts";
import { parseTags } from "../plain/tags.ts";

export const filters = {
  gaps: { text: "Missing and failed", only: ["missing", "failed"] },
  all: { text: "All in the range", only: undefined },
  failed: { text: "Failed", only: ["failed"] },
  missing: { text: "Missing", only: ["missing"] },
  checks: { text: "With a failed check", only: ["check-failed"] },
  outdated: { text: "Outdated", only: ["outdated"] },
} satisfies Record<string, { text: string; only: GapState[] | undefined }>;

/** The part of the form that holds for any range. */
export interface Settings {
  filter: keyof typeof filters;
  /** These three are as typed. An empty one leaves the choice to the runner. */
  parallel: string;
  config: string;
  tags: string;
}

export const noSettings: Settings = { filter: "gaps", parallel: "", config: "", tags: "" };

export interface Scope extends KeyRange {
  /** Empty for a job of ops. */
  assets: AssetKey[];
}

export type BackfillForm = Scope & Settings;

/** An asset that the dialog has a checkbox for. */
export interface Offer {
  asset: AssetKey;
  partitioned: boolean;
}

/** The assets of the page are chosen, unless it shows them all: then those that the range is on. */
export function newScope(page: MatrixRequest, sections: MatrixSection[], on: MatrixSection): Scope {
  const assets = (page.selection ? sections : [on]).flatMap(assetsIn);
  return { ...rangeAround(on, on.keys), assets };
}

/** The page's own assets and, unless it shows a job, the rollups that are built from them. */
export function offersOf(
  page: MatrixRequest,
  sections: MatrixSection[],
  graph: Graph | undefined,
): Offer[] {
  const offers = sections.flatMap((section) =>
    assetsIn(section).map((asset) => ({ asset, partitioned: section.title !== undefined })),
  );
  if (!graph || page.selection?.kind !== "assets") return offers;
  const index = indexAssets(graph);
  const rollups = reachIn(
    index,
    offers.map(({ asset }) => asset),
    "downstream",
    1,
  ).filter((key) => isRunnable(index.get(key)) && !index.get(key)?.asset.partitions);
  return [...offers, ...rollups.map((asset) => ({ asset, partitioned: false }))];
}

function assetsIn({ rows }: MatrixSection): AssetKey[] {
  return rows.flatMap(({ subject }) =>
    "asset" in subject && subject.check === undefined ? subject.asset : [],
  );
}

/** Returns what is wrong with the form, if it stands for no request. */
export function specOf(
  page: MatrixRequest,
  on: MatrixSection,
  form: BackfillForm,
  hasAssets: boolean,
): BackfillSpec | string {
  const config = parseConfigYaml(form.config);
  if (!config.ok) return `Config, line ${config.line}: ${config.message}`;
  if (!/^\s*([1-9]\d*)?\s*$/.test(form.parallel))
    return "Runs at a time must be a whole number above 0.";
  if (hasAssets && form.assets.length === 0) return "Choose an asset.";

  const selection: Selection =
    page.selection?.kind === "job"
      ? { ...page.selection, assets: hasAssets ? form.assets : undefined }
      : { kind: "assets", keys: form.assets };
  return {
    location: page.location,
    selection,
    from: form.from.trim() || undefined,
    to: form.to.trim() || undefined,
    keysOf: on.set,
    // What the page's filter hides is not in the range.
    among: page.backfill && on.keys,
    only: filters[form.filter].only,
    parallel: Number(form.parallel) || undefined,
    config: config.value,
    tags: parseTags(form.tags),
  };
}
