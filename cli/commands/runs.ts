import { Option, type Command } from "commander";
import { listLength } from "../flags/numbers.ts";
import { withChoiceFlag, withPythonFlag } from "../flags/project.ts";
import { defaultCommand } from "./default-command.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../runs/history.ts"));

export function addRunsCommand(program: Command): void {
  const runs = program.command("runs").description("list, show, cancel and re-execute runs");
  const run = ["[run]", "the start of a run's id; the latest run by default"] as const;
  withChoiceFlag(defaultCommand(runs, "list"))
    .description("list runs, newest first")
    .option("-n, --limit <count>", "how many runs", listLength, 20)
    .option("--json", "print JSON")
    .action(action("listRuns"));
  withChoiceFlag(runs.command("show"))
    .description("show a run's output and result")
    .argument(...run)
    .option("--json", "print JSON")
    .action(action("showRun"));
  withChoiceFlag(runs.command("cancel"))
    .description("cancel a run, and wait until its processes have ended")
    .argument(...run)
    .option("--json", "print JSON")
    .action(action("cancelRun"));
  withPythonFlag(withChoiceFlag(runs.command("retry")))
    .description("run the steps that did not succeed, with the code as it is now")
    .argument(...run)
    .option("--from <step>", "also rerun this step, and all that depends on it")
    .addOption(new Option("--all", "rerun every step").conflicts("from"))
    .option("--json", "print the outcome as JSON, and the log on standard error")
    .action(action("retryRun"));
}
