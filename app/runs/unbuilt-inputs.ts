import type { AssetKey } from "../../common/model/asset-key.ts";
import { latestBuild } from "../../common/model/asset-status.ts";
import type { Graph } from "../../common/model/graph.ts";
import { userFrame } from "../../common/model/python-error.ts";
import type { RunDetails } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";

export interface UnbuiltInput {
  key: AssetKey;
  /** False if all of its partitions are read, so that the user must choose which to build. */
  couldJoin: boolean;
}

/** Empty unless the run failed for want of an asset that was never materialized. */
export async function findUnbuiltInputs(
  calls: RunnerCalls,
  { spec, steps }: RunDetails,
): Promise<UnbuiltInput[]> {
  if (!steps.some(failedOutsideUserCode)) return [];
  const [snapshot, statuses] = await Promise.all([
    calls.snapshot(spec.location),
    calls.assetStatuses({ dataOnly: true }),
  ]);
  const built = new Set(statuses.filter(latestBuild).map(({ key }) => key));
  return snapshot ? unbuiltInputs(snapshot.graph, steps, (key) => built.has(key)) : [];
}

/** Undefined if there are none. */
export function describeUnbuiltInputs(
  title: string,
  [first, ...others]: UnbuiltInput[],
): string | undefined {
  const what = others.length > 0 ? `and ${others.length} more, which have` : "which has";
  return first && `${title} needs ${first.key}, ${what} never been materialized.`;
}

/**
 * The assets with no data that a step needed, if it failed outside the user's code. That is how a
 * missing input shows: as an IO manager's error, about some file.
 */
export function unbuiltInputs(
  { assets }: Graph,
  steps: Pick<Step, "assets" | "error">[],
  hasData: (asset: AssetKey) => boolean,
): UnbuiltInput[] {
  const inRun = new Set(steps.flatMap((step) => step.assets));
  const failedKeys = new Set(steps.filter(failedOutsideUserCode).flatMap((step) => step.assets));
  const failed = assets.filter(({ key }) => failedKeys.has(key));
  const needed = new Set(failed.flatMap(({ deps }) => deps));
  const isByPartition = failed.some(({ partitions }) => partitions);
  return assets
    .filter(({ key, execution }) => needed.has(key) && execution === "materializable")
    .filter(({ key }) => !inRun.has(key) && !hasData(key))
    .map(({ key, partitions }) => ({
      key,
      couldJoin: !partitions || isByPartition,
    }));
}

function failedOutsideUserCode({ error }: Pick<Step, "error">): boolean {
  return !!error?.frames.length && !userFrame(error);
}
