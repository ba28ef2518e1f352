import { Option, type Command } from "commander";
import type { PipelineChoices } from "../../common/model/run.ts";
import { Refusal } from "../exit.ts";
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
    .description("execute a job, as `dagster job execute` does, or a pipeline of solids")
    .argument("[job]", "the job or pipeline; not needed where there is only one")
    .option("-j, --job <name>", "the same as the job, in Dagster's spelling")
    .option("-r, --repository <name>", "the repository, where there are several")
    .option(
      "-o, --op-selection <selection>",
      "ops, separated by commas, with + and * for neighbours",
    )
    .option("-p, --pipeline <name>", "the same as --job")
    .option("-s, --solid-selection <selection>", "the same as --op-selection")
    .option("--mode <name>", "the pipeline's mode")
    .addOption(new Option("--preset <name>", "the pipeline's preset").conflicts(["mode", "config"]))
    .option("--partition-set <name>", "the pipeline's partition set, where it has several")
    .option("--json", "print the outcome as JSON, and the log on standard error");
  withLaunchFlags(command).action((job: string | undefined, flags: RunFlags) => {
    const { repository, mode, preset, partitionSet } = flags;
    const [name, other] = new Set(
      [job, flags.job, flags.pipeline].filter((it) => it !== undefined),
    );
    if (other !== undefined) throw new Refusal(`Name one job, and not both ${name} and ${other}.`);
    const clauses = flags.opSelection ?? flags.solidSelection;
    const ops = clauses?.split(",").map((clause) => clause.trim());
    return launch({ kind: "job", name, repository, ops, mode, preset, partitionSet }, flags);
  });
}
