import type { Command } from "commander";
import { withChoiceFlag, withProjectFlags } from "../flags/project.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../automation/why.ts"));

export function addWhyCommand(program: Command): void {
  const command = program
    .command("why")
    .description("explain an asset's automation condition, and change nothing")
    .argument("<asset>", "the asset's key")
    .option("--partition <key>", "for this partition alone")
    .option("--json", "print JSON");
  withChoiceFlag(withProjectFlags(command)).action(action("showWhy"));
}
