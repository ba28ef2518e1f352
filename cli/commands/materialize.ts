import type { Command } from "commander";
import { Refusal } from "../exit.ts";
import { withLaunchFlags, type LaunchFlags } from "../flags/launch.ts";
import { queryOf, withAssets, type AssetFlags } from "../flags/selection.ts";
import { launch } from "../runs/launch.ts";

interface MaterializeFlags extends LaunchFlags, AssetFlags {
  missingUpstream?: boolean;
}

export function addMaterializeCommand(program: Command): void {
  const command = withAssets(program.command("materialize"))
    .description("materialize assets, as `dagster asset materialize` does")
    .option("--missing-upstream", "also the upstream assets that were never materialized");
  withLaunchFlags(command).action((assets: string[], flags: MaterializeFlags) => {
    const query = queryOf(assets, flags);
    if (query === undefined) {
      throw new Refusal('Name the assets to materialize, or "*" for all of them.');
    }
    return launch({ kind: "query", query, missingUpstream: flags.missingUpstream }, flags);
  });
}
