/** What the pages say of an asset, beyond the look of its state. */
import { assetAppearance } from "../../common/model/appearance.ts";
import type { AssetStatus, Materialization } from "../../common/model/asset-status.ts";
import { counted } from "../../common/model/counted.ts";
import type { Asset } from "../../common/model/graph.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { describeWait, formatBriefly, formatNumber } from "../plain/format.ts";

/** The accessible name of an asset, wherever it is drawn. */
export function assetName(asset: Asset, status: AssetStatus | undefined): string {
  const name = `${asset.key}: ${assetAppearance(asset, status).words}`;
  if (!status?.partitions) return name;
  const { materialized, total } = status.partitions;
  return `${name}, ${formatNumber(materialized)} of ${counted(total, "partition")}`;
}

/** The exception, the failed checks or the wait behind its state, and the run that has them. */
export function causeOf(
  status: AssetStatus | undefined,
): { text: string; run?: RunId } | undefined {
  const { attempt, checks = [] } = status ?? {};
  switch (attempt?.state) {
    case "failed":
      return { text: errorHeadline(attempt.error), run: attempt.run };
    case "running":
      // A wait for a queue is the state itself.
      if (!attempt.wait || attempt.wait.on === "queue") return undefined;
      return { text: describeWait(attempt.wait), run: attempt.run };
    case "queued":
    case "blocked":
      return undefined;
    default: {
      const failed = checks.filter(({ passed }) => !passed);
      const text = failed
        .map((check) => [check.name, check.error ?? numbersOf(check)].flat().join(" · "))
        .join(", ");
      return failed[0] && { text, run: failed[0].run };
    }
  }
}

/** The first numbers of a result, which are what fits on one line: `rows 49`. */
export function numbersOf({ metadata }: Materialization): string[] {
  return Object.entries(metadata)
    .flatMap(([name, { kind, value }]) =>
      kind === "number" ? `${name.replace(/^dagster\//, "")} ${formatBriefly(value)}` : [],
    )
    .slice(0, 2);
}
