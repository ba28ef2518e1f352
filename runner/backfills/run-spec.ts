import type { AssetKey } from "../../common/model/asset-key.ts";
import type { BackfillSpec } from "../../common/model/backfill.ts";
import type { PartitionChoice, RunSpec, Selection } from "../../common/model/run.ts";

/** One run of a backfill. Part of a job still runs as that job, with its config, tags and executor. */
export function runSpecOf(
  backfill: BackfillSpec,
  assets: AssetKey[],
  partitions: string[],
): RunSpec {
  const { from, to, keysOf, among, only, parallel, selection: whole, ...shared } = backfill;
  const selection: Selection =
    whole.kind === "job"
      ? { ...whole, assets: assets.length > 0 ? assets : undefined }
      : { kind: "assets", keys: assets };
  return { ...shared, selection, partition: choiceOf(partitions) };
}

function choiceOf(partitions: string[]): PartitionChoice {
  const [from, to] = [partitions[0], partitions.at(-1)];
  // A partitioned job's config needs some key, even for its assets that have no partitions.
  if (from === undefined || to === undefined) return { kind: "latest" };
  return from === to ? { kind: "key", key: from } : { kind: "range", from, to, batch: true };
}
