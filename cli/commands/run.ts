import { Option, type Command } from "commander";
import type { PipelineChoices } from "../../common/model/run.ts";
import { withLaunchFlags, type LaunchFlags } from "../flags/launch.ts";
import { launch } from "../runs/launch.ts";

interface RunFlags extends LaunchFlags, PipelineChoices {
  job?: string;
  pipeline?: string;
  repository?: string;
  opSelection?: string;
  solidSelection?: string;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command("run")
    .description("execute a job, as `dagster job execute` does, or a pipeline of Dagster 0.11")
    .option("-j, --job <name>", "the job; not needed where there is only one")
    .option("-r, --repository <name>", "the repository, where there are several")
    .option(
      "-o, --op-selection <selection>",
      "ops, separated by commas, with + and * for neighbours",
    )
    .option("-p, --pipeline <name>", "the same as --job")
    .option("-s, --solid-selection <selection>", "the same as --op-selection")
    .option("--mode <name>", "the pipeline's mode")
    .addOption(new Option("--preset <name>", "the pipeline's preset").conflicts(["mode", "config"]))
    .option("--partition-set <name>", "the pipeline's partition set, where it has several");
  withLaunchFlags(command).action((flags: RunFlags) => {
    const { repository, mode, preset, partitionSet } = flags;
    const name = flags.job ?? flags.pipeline;
    const clauses = flags.opSelection ?? flags.solidSelection;
    const ops = clauses?.split(",").map((clause) => clause.trim());
    return launch({ kind: "job", name, repository, ops, mode, preset, partitionSet }, flags);
  });
}
