/** Derives each partition's state from results, checks, what is outdated, and activity. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { PartitionState, PartitionSummary } from "../../../common/model/asset-status.ts";
import { sharedReasons, type Verdicts } from "../../../common/model/outdated.ts";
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
  private readonly summaries = new Map<
    AssetKey,
    { basis: string; outdated: Verdicts; summary: PartitionSummary }
  >();

  constructor(stores: Stores) {
    this.stores = stores;
  }

  /** Undefined if the asset has no partitions, or its keys are not known yet. */
  summary(key: AssetKey, outdated: Verdicts): PartitionSummary | undefined {
    const { catalogue, cells, activity } = this.stores;
    const asset = catalogue.asset(key);
    const keys = asset?.location.keys(asset.set);
    if (!asset || !keys) return undefined;

    const subjects = [{ asset: key }, ...asset.checks.map((check) => ({ asset: key, check }))];
    const versions = subjects.map((subject) => cells.version(subject));
    const basis = [catalogue.version, activity.version({ asset: key }), ...versions].join();
    const known = this.summaries.get(key);
    if (known?.basis === basis && known.outdated === outdated) return known.summary;

    const states = this.ofAsset(asset, keys, outdated);
    const materialized = foldStates(states).reduce(
      (count, { state, length }) => count + (hasData(state) ? length : 0),
      0,
    );
    const stretches = foldStates(showActivity(states, keys, activity.on({ asset: key })));
    const reasons = sharedReasons(
      outdated.map((it, index) => (states[index] === "outdated" ? it : undefined)),
    );
    const summary = {
      total: states.length,
      materialized,
      latestKey: keys.keys.at(-1),
      stretches,
      ...(reasons.length > 0 && { reasons }),
    };
    this.summaries.set(key, { basis, outdated, summary });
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

  private ofAsset(asset: PartitionedAsset, keys: KeySet, outdated: Verdicts): PartitionState[] {
    const { cells } = this.stores;
    const results = cells.results({ asset: asset.key }, keys);
    const states = statesOf(results);
    const mark = (state: PartitionState, applies: (index: number) => unknown): void => {
      for (let index = 0; index < results.length; index++) {
        if ((results[index] ?? 0) > 0 && applies(index)) states[index] = state;
      }
    };
    if (outdated.length > 0) mark("outdated", (index) => outdated[index]);
    for (const check of asset.checks) {
      const checked = cells.results({ asset: asset.key, check }, keys);
      mark("check-failed", (index) => (checked[index] ?? 0) < 0);
    }
    return states;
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
