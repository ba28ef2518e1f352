import type { Command } from "commander";
import { withLaunchFlags, type LaunchFlags } from "../flags/launch.ts";
import { launch } from "../runs/launch.ts";

export function addMaterializeCommand(program: Command): void {
  const command = program
    .command("materialize")
    .description("materialize assets, as `dagster asset materialize` does")
    .requiredOption("--select <selection>", "the assets, in Dagster's syntax: orders, +orders, '*'")
    .option("--missing-upstream", "also the upstream assets that were never materialized");
  withLaunchFlags(command).action(
    (flags: LaunchFlags & { select: string; missingUpstream?: boolean }) =>
      launch({ kind: "query", query: flags.select, missingUpstream: flags.missingUpstream }, flags),
  );
}
