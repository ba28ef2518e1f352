import { Option, type Command } from "commander";
import { Refusal } from "../exit.ts";
import { withComparisonFlags, type ComparisonFlags } from "../flags/comparison.ts";
import { withLaunchFlags } from "../flags/launch.ts";
import { queryOf, withAssets, type AssetFlags } from "../flags/selection.ts";
import { launch, type RunFlags } from "../runs/launch.ts";

interface MaterializeFlags extends RunFlags, AssetFlags, ComparisonFlags {
  compare?: boolean;
  missingUpstream?: boolean;
}

export function addMaterializeCommand(program: Command): void {
  const command = withAssets(program.command("materialize"))
    .description("materialize assets, as `dagster asset materialize` does")
    .option("--missing-upstream", "first build upstream assets that were never materialized")
    .addOption(
      new Option(
        "--outdated",
        "run only what is missing or outdated, and what that changes downstream",
      ).conflicts("missingUpstream"),
    )
    .option("--dry-run", "with --outdated: show the plan, and run nothing")
    .addOption(
      new Option("--compare", "keep the old values, and show what the run does to them").conflicts(
        "dryRun",
      ),
    )
    .option("--json", "print each asset's outcome as JSON, and the log on standard error");
  withLaunchFlags(withComparisonFlags(command)).action(
    async (assets: string[], flags: MaterializeFlags) => {
      const query = queryOf(assets, flags);
      if (query === undefined) {
        throw new Refusal('Name the assets to materialize, or "*" for all of them.');
      }
      if (flags.dryRun && !flags.outdated) {
        throw new Refusal(
          "--dry-run shows the plan of --outdated. Without that, all that is selected runs.",
        );
      }
      if (!flags.compare && (flags.key ?? flags.rows ?? flags.listAll) !== undefined)
        throw new Refusal("--key, --no-key, --rows and --list-all go with --compare.");
      const comparer = flags.compare
        ? (await import("../compare/materialize.ts")).comparerFor(flags)
        : undefined;
      return launch(
        { kind: "query", query, missingUpstream: flags.missingUpstream },
        flags,
        comparer,
      );
    },
  );
}
