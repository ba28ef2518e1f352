import type { Command } from "commander";
import { withChoiceFlag, withProjectFlags } from "../flags/project.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../runs/refresh.ts"));

export function addRefreshCommand(program: Command): void {
  const command = program
    .command("refresh")
    .description("fetch the stored state of components again, and parse dbt projects")
    .argument("[keys...]", "only these states, by the keys that --list shows")
    .option("--list", "only show each state's age")
    .option("--json", "print JSON");
  withChoiceFlag(withProjectFlags(command)).action(action("refreshStates"));
}
