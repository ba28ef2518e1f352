import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Graph } from "../../common/model/graph.ts";
import { userFrame } from "../../common/model/python-error.ts";
import type { Step } from "../../common/model/step.ts";

export interface UnbuiltInput {
  key: AssetKey;
  /** False if all of its partitions are read, so that the user must choose which to build. */
  couldJoin: boolean;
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
  const failedKeys = new Set(
    steps.flatMap((step) =>
      step.error?.frames.length && !userFrame(step.error) ? step.assets : [],
    ),
  );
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
