import type { Command } from "commander";
import { withLaunchFlags, type LaunchFlags } from "../runs/launch-flags.ts";
import { launch } from "../runs/launch.ts";

interface RunFlags extends LaunchFlags {
  job?: string;
  repository?: string;
  opSelection?: string;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command("run")
    .description("execute a job, as `dagster job execute` does")
    .option("-j, --job <name>", "the job; not needed where there is only one")
    .option("-r, --repository <name>", "the repository, where there are several")
    .option(
      "-o, --op-selection <selection>",
      "ops, separated by commas, with + and * for neighbours",
    );
  withLaunchFlags(command).action((flags: RunFlags) => {
    const ops = flags.opSelection?.split(",").map((clause) => clause.trim());
    return launch({ kind: "job", name: flags.job, repository: flags.repository, ops }, flags);
  });
}
