import { InvalidArgumentError, Option, type Command } from "commander";
import { withPythonFlag } from "../runner.ts";
import { cancelRun, listRuns, retryRun, showRun } from "../runs/history.ts";

export function addRunsCommand(program: Command): void {
  const runs = program.command("runs").description("list, show, cancel and re-execute runs");
  const run = ["[run]", "the start of a run's id; the latest run by default"] as const;
  runs
    .command("list", { isDefault: true })
    .description("list runs, newest first")
    .option("-n, --limit <count>", "how many runs", count, 20)
    .option("--json", "for programs")
    .action(listRuns);
  runs
    .command("show")
    .description("show a run's output and result")
    .argument(...run)
    .option("--json", "for programs")
    .action(showRun);
  runs
    .command("cancel")
    .description("cancel a run, and wait until its processes have ended")
    .argument(...run)
    .action(cancelRun);
  withPythonFlag(runs.command("retry"))
    .description("run the steps that did not succeed, with the code as it is now")
    .argument(...run)
    .option("--from <step>", "also this step, and all that depends on it")
    .addOption(new Option("--all", "every step").conflicts("from"))
    .action(retryRun);
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}
