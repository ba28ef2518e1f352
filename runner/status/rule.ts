/**
 * The one rule for "outdated", for each partition of one asset. It has no store, disk or clock.
 * The first reason that holds is given: code, config, an input, and last an edited ancestor.
 */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Cause, Outdated, Verdicts } from "../../common/model/outdated.ts";
import type { Basis } from "../store/basis-table.ts";
import { lastBuilt, type Builds } from "../store/build-table.ts";

export interface Input {
  asset: AssetKey;
  builds: Builds;
  /** Absent if the asset reads its own earlier partitions. */
  verdicts?: Verdicts;
  /** The indexes of the parent's partitions that one of the child's reads. */
  reads: "same" | "all" | ((index: number) => number[]);
}

export interface Candidate {
  builds: Builds;
  inputs: Input[];
  /** By basis: how the asset's code, config or list of inputs differs from it now. */
  drift: ReadonlyMap<number, Cause>;
  basisOf: (id: number) => Basis | undefined;
}

export function judgeBuilds(candidate: Candidate): Verdicts {
  const { builds, inputs, drift } = candidate;
  const verdicts: (Outdated | undefined)[] = [];
  const readers = inputs.map((input) => readerOf(candidate, input, input.verdicts ?? verdicts));
  for (let index = 0; index < builds.at.length; index++) {
    if (!builds.at[index]) continue;
    let verdict: Outdated | undefined = drift.get(builds.basis[index] ?? 0);
    for (const reader of readers) verdict ??= reader.newer(index);
    for (const reader of readers) verdict ??= reader.ancestor(index);
    if (!verdict) continue;
    if (verdicts.length === 0) verdicts.length = builds.at.length;
    verdicts[index] = verdict;
  }
  return verdicts;
}

/** An input that the asset has gained or lost since it was built. */
export function inputDrift(built: AssetKey[] | undefined, present: AssetKey[]): Cause | undefined {
  if (!built) return undefined;
  const [before, now] = [new Set(built), new Set(present)];
  const added = present.find((key) => !before.has(key));
  const upstream = added ?? built.find((key) => !now.has(key));
  return upstream && { reason: "input", upstream, change: added ? "added" : "removed" };
}

/** An edit reaches all that lies below it. A rebuild outdates only its readers, as in Dagster. */
function isPassedDown(verdict: Outdated | undefined): boolean {
  return verdict !== undefined && (verdict.reason !== "input" || verdict.change !== "rebuilt");
}

type Reader = Record<"newer" | "ancestor", (index: number) => Outdated | undefined>;

function readerOf({ builds, basisOf }: Candidate, input: Input, verdicts: Verdicts): Reader {
  const { asset: upstream, builds: parent, reads } = input;
  const rebuilt: Cause = { reason: "input", upstream, change: "rebuilt" };
  const loads = new Map<number, boolean>();

  /** An equal value says nothing of a table or a file that the parent wrote on the side. */
  const timesFor = (index: number): number[] => {
    const id = builds.basis[index] ?? 0;
    if (!loads.has(id)) loads.set(id, basisOf(id)?.loads?.includes(upstream) ?? false);
    return loads.get(id) ? parent.changedAt : parent.at;
  };
  /** One step may build an asset and its child, and reports them in any order. */
  const isOfSameStep = (index: number, theirs: number): boolean => {
    if (parent.readAt[theirs] !== builds.readAt[index]) return false;
    const op = basisOf(builds.basis[index] ?? 0)?.op;
    return op !== undefined && op === basisOf(parent.basis[theirs] ?? 0)?.op;
  };
  const isNewer = (index: number, theirs: number): boolean => {
    const readAt = builds.readAt[index] ?? 0;
    if ((parent.at[theirs] ?? 0) <= readAt) return false;
    return (timesFor(index)[theirs] ?? 0) > readAt && !isOfSameStep(index, theirs);
  };

  const inherited = new Map<Outdated, Outdated>();
  const inherit = (verdict: Outdated | undefined): Outdated | undefined => {
    if (!isPassedDown(verdict)) return undefined;
    if (!verdict || verdict.reason === "ancestor") return verdict;
    if (!inherited.has(verdict))
      inherited.set(verdict, { reason: "ancestor", upstream, cause: verdict });
    return inherited.get(verdict);
  };

  if (reads === "same") {
    return {
      newer: (index) => (isNewer(index, index) ? rebuilt : undefined),
      ancestor: (index) => inherit(verdicts[index]),
    };
  }
  if (reads === "all") {
    const latest = new Map([parent.at, parent.changedAt].map((times) => [times, lastBuilt(times)]));
    const ancestor = inherit(verdicts.find(isPassedDown));
    const hasNewer = (index: number): boolean => {
      const theirs = latest.get(timesFor(index)) ?? 0;
      if (!isOfSameStep(index, theirs)) return isNewer(index, theirs);
      return parent.at.some((_, other) => isNewer(index, other));
    };
    return { newer: (index) => (hasNewer(index) ? rebuilt : undefined), ancestor: () => ancestor };
  }
  return {
    newer: (index) => (reads(index).some((theirs) => isNewer(index, theirs)) ? rebuilt : undefined),
    ancestor: (index) =>
      verdicts.length > 0
        ? inherit(verdicts[reads(index).find((it) => isPassedDown(verdicts[it])) ?? -1])
        : undefined,
  };
}
