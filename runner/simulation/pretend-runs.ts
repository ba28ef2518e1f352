/** The runs of a simulation: what each builds, when it ends, and what a supposed failure takes. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Graph } from "../../common/model/graph.ts";
import { orUnpartitioned, unpartitioned } from "../../common/model/partitions.ts";
import type { Cause, PretendRun } from "../../common/model/simulation.ts";
import type { Cells } from "../../common/model/trigger.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import { maxLiveRuns } from "../automation/request-queue.ts";
import type { Params } from "../python/contract/calls.ts";

export interface Launch {
  cause: Cause;
  work: PendingWork[];
  job?: string;
  isBackfill?: boolean;
  tags?: Record<string, string>;
}

export interface LiveRun extends Launch {
  run: PretendRun;
}

export class PretendRuns {
  readonly all: PretendRun[] = [];
  /** The soonest to end comes first. */
  private readonly live: LiveRun[] = [];
  private readonly doomed: (Cells & { at: number })[] = [];
  private readonly assets: Map<AssetKey, Asset>;
  /** For each trigger, when its latest runs end. */
  private readonly queues = new Map<string, number[]>();
  private readonly runMs: number;

  constructor(graph: Graph, runMs: number) {
    this.assets = new Map(graph.assets.map((asset) => [asset.key, asset]));
    this.runMs = runMs;
  }

  get nextEnd(): number {
    return this.live[0]?.run.endsAt ?? Infinity;
  }

  get pending(): PendingWork[] {
    return this.live.flatMap(({ work }) => work);
  }

  /** Each run of these cells fails if it overlaps with one that starts at `at`. */
  doom(cells: Cells, at: number): void {
    this.doomed.push({ ...cells, at });
  }

  launch(at: number, launch: Launch): void {
    const { cause, job, work, isBackfill = false } = launch;
    const endsAt = this.endOf(at, launch);
    const assets = this.cellsOf(work);
    const failed = this.failuresAmong(assets, endsAt);
    const checks = work.flatMap(({ asset, name }) => (name === undefined ? [] : { asset, name }));
    const run = { cause, at, endsAt, job, isBackfill, assets, checks, failed };
    this.all.push(run);
    const place = this.live.findLastIndex((other) => other.run.endsAt <= endsAt) + 1;
    this.live.splice(place, 0, { ...launch, run });
  }

  /** Takes those that have ended by then. */
  end(at: number): LiveRun[] {
    return this.live.splice(0, this.live.findLastIndex(({ run }) => run.endsAt <= at) + 1);
  }

  private endOf(at: number, { cause, isBackfill }: Launch): number {
    if (!("name" in cause) || isBackfill) return at + this.runMs;
    const id = `${cause.kind} ${cause.name}`;
    const ends = this.queues.get(id) ?? [];
    const endsAt = Math.max(at, ends.at(-maxLiveRuns) ?? at) + this.runMs;
    this.queues.set(id, [...ends, endsAt].slice(-maxLiveRuns));
    return endsAt;
  }

  private cellsOf(work: PendingWork[]): Cells[] {
    const ofAssets = work.filter(({ name }) => name === undefined);
    const byAsset = Map.groupBy(ofAssets, ({ asset }) => asset);
    const order = upstreamFirst([...byAsset.keys()], (key) =>
      this.depsOf(key).filter((dep) => byAsset.has(dep)),
    );
    return order.map((asset) => {
      const known = this.assets.get(asset);
      // A job may mix in assets without partitions. Those of another location's are not known here.
      const isWhole = known && known.execution !== "external" && !known.partitions;
      const named = isWhole ? undefined : byAsset.get(asset);
      const keys = new Set(named?.flatMap(({ partitions }) => partitions));
      keys.delete(unpartitioned);
      return { asset, partitions: [...keys].sort() };
    });
  }

  private failuresAmong(cells: Cells[], endsAt: number): Cells[] {
    const overlapping = this.doomed.filter(
      ({ at }) => Math.abs(at + this.runMs - endsAt) < this.runMs,
    );
    if (overlapping.length === 0) return [];
    const planned = new Map(cells.map(({ asset, partitions }) => [asset, new Set(partitions)]));
    const failed = new Map<AssetKey, Set<string>>();
    return cells.flatMap(({ asset, partitions }) => {
      const own = overlapping.flatMap((doom) =>
        doom.asset === asset ? orUnpartitioned(doom.partitions) : [],
      );
      // A partition waits for its parent's of the same name, or else for all of the parent's.
      const isCutOff = (key: string): boolean =>
        this.depsOf(asset).some((dep) =>
          planned.get(dep)?.has(key) ? failed.get(dep)?.has(key) : failed.has(dep),
        );
      const lost = orUnpartitioned(partitions).filter((key) => own.includes(key) || isCutOff(key));
      if (lost.length === 0) return [];
      failed.set(asset, new Set(lost));
      return { asset, partitions: partitions.length > 0 ? lost : [] };
    });
  }

  private depsOf(asset: AssetKey): AssetKey[] {
    return this.assets.get(asset)?.deps ?? [];
  }
}

/** What the run leaves in the instance. The checks of an asset that was not built do not run. */
export function traceOf({ run, work, tags = {} }: LiveRun): Params<"recordPretendRun"> {
  const failed = new Map(run.failed.map(({ asset, partitions }) => [asset, new Set(partitions)]));
  const built = run.assets.flatMap(({ asset, partitions }) => {
    const lost = failed.get(asset);
    const left = partitions.filter((key) => !lost?.has(key));
    return lost && left.length === 0 ? [] : { asset, partitions: left };
  });
  const checks = work.filter(({ asset, name }) => name !== undefined && !failed.has(asset));
  return { built, unbuilt: run.failed, checks, tags, supposed: run.cause.kind === "supposition" };
}
