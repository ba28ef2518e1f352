/** Derives each partition's state from results, checks, upstream results and activity. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { PartitionState, PartitionSummary } from "../../../common/model/asset-status.ts";
import { foldStates, hasData, type Subject } from "../../../common/model/partitions.ts";
import type { Activity, Claim } from "./activity.ts";
import type { Catalogue, PartitionedAsset } from "./catalogue.ts";
import type { CellTable, Results } from "./cell-table.ts";
import type { KeySet } from "./key-set.ts";

interface Stores {
  catalogue: Catalogue;
  cells: CellTable;
  activity: Activity;
}

export class PartitionStates {
  private readonly stores: Stores;
  /** Statuses are asked for many times a second during a backfill, and few assets change. */
  private readonly summaries = new Map<AssetKey, { basis: string; summary: PartitionSummary }>();

  constructor(stores: Stores) {
    this.stores = stores;
  }

  /** Undefined if the asset has no partitions, or its keys are not known yet. */
  summary(key: AssetKey, codeSince: number): PartitionSummary | undefined {
    const { catalogue, cells, activity } = this.stores;
    const asset = catalogue.asset(key);
    const keys = asset?.location.keys(asset.set);
    if (!asset || !keys) return undefined;

    const subjects = [
      { asset: key },
      ...asset.checks.map((check) => ({ asset: key, check })),
      ...asset.links.map(({ parent }) => ({ asset: parent })),
    ];
    const versions = subjects.map((subject) => cells.version(subject));
    const basis = [
      catalogue.version,
      activity.version({ asset: key }),
      codeSince,
      ...versions,
    ].join();
    const known = this.summaries.get(key);
    if (known?.basis === basis) return known.summary;

    const states = this.ofAsset(asset, keys, codeSince);
    const materialized = foldStates(states).reduce(
      (count, { state, length }) => count + (hasData(state) ? length : 0),
      0,
    );
    const stretches = foldStates(showActivity(states, keys, activity.on({ asset: key })));
    const summary = { total: states.length, materialized, latestKey: keys.keys.at(-1), stretches };
    this.summaries.set(key, { basis, summary });
    return summary;
  }

  /** For a row that cannot be outdated. With `backfill`, only that one's work counts. */
  plain(subject: Subject, keys: KeySet, backfill?: string): PartitionState[] {
    const { cells, activity } = this.stores;
    if (backfill === undefined) {
      return showActivity(statesOf(cells.results(subject, keys)), keys, activity.on(subject));
    }
    const claims = activity.on(subject).filter((claim) => claim.backfill === backfill);
    return showActivity(statesOf(cells.resultsOfBackfill(backfill, subject, keys)), keys, claims);
  }

  private ofAsset(asset: PartitionedAsset, keys: KeySet, codeSince: number): PartitionState[] {
    const { cells } = this.stores;
    const results = cells.results({ asset: asset.key }, keys);
    const checks = asset.checks.map((check) => cells.results({ asset: asset.key, check }, keys));
    const parents = this.upstreamResults(asset, keys);
    const states = statesOf(results);
    const mark = (
      state: PartitionState,
      others: Results,
      applies: (ours: number, theirs: number) => boolean,
    ): void => {
      for (let index = 0; index < results.length; index++) {
        const ours = results[index] ?? 0;
        if (ours > 0 && applies(ours, others[index] ?? 0)) states[index] = state;
      }
    };
    if (codeSince > 0) mark("outdated", results, (ours) => ours < codeSince);
    for (const parent of parents) mark("outdated", parent, (ours, theirs) => theirs > ours);
    for (const check of checks) mark("check-failed", check, (_, theirs) => theirs < 0);
    return states;
  }

  /**
   * For each parent, the latest result that each partition reads. A parent that is read whole is
   * left out: each new row in it would mark all of history as outdated.
   */
  private upstreamResults({ links, location }: PartitionedAsset, keys: KeySet): Results[] {
    const { cells } = this.stores;
    return links.flatMap(({ parent, link }) => {
      if (link.kind === "same") return [cells.results({ asset: parent }, keys)];
      const parentKeys = link.kind === "mapped" && location.keys(link.parentSet);
      if (!parentKeys) return [];
      const [theirs, reads] = [
        cells.results({ asset: parent }, parentKeys),
        location.reads(link.id),
      ];
      const later = (at: number, key: string): number =>
        Math.max(at, theirs[parentKeys.indexOf(key) ?? -1] ?? 0);
      return [Float64Array.from(keys.keys, (key) => reads.get(key)?.reduce(later, 0) ?? 0)];
    });
  }
}

function statesOf(results: Results): PartitionState[] {
  const states = new Array<PartitionState>(results.length).fill("missing");
  for (let index = 0; index < results.length; index++) {
    const at = results[index] ?? 0;
    if (at !== 0) states[index] = at > 0 ? "materialized" : "failed";
  }
  return states;
}

function showActivity(states: PartitionState[], keys: KeySet, claims: Claim[]): PartitionState[] {
  for (const { state, partitions } of claims) {
    for (const partition of partitions) {
      const index = keys.indexOf(partition);
      if (index !== undefined) states[index] = state;
    }
  }
  return states;
}
