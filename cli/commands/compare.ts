import type { Command } from "commander";
import { withComparisonFlags } from "../flags/comparison.ts";
import { withChoiceFlag } from "../flags/project.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../compare/show.ts"));

export function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("show the last comparison again, with another key or more rows, and run nothing")
    .argument("[assets...]", "only these assets");
  withComparisonFlags(withChoiceFlag(command))
    .option("--json", "print JSON")
    .action(action("showLastComparison"));
}
