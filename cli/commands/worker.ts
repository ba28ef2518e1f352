import { availableParallelism } from "node:os";
import { Option, type Command } from "commander";
import { wholeNumber } from "../flags/numbers.ts";
import { withProjectFlags } from "../flags/project.ts";
import { workOnQueue } from "../remote/queue-worker.ts";

export function addWorkerCommand(program: Command): void {
  const command = program
    .command("worker")
    .description("carry out the runs that are launched with --queue")
    .requiredOption("--queue <name>", "the Celery queue to take runs from")
    .addOption(
      new Option("--concurrency <runs>", "the most runs at once")
        .argParser(wholeNumber(1, 10_000))
        .default(availableParallelism(), "one for each core"),
    );
  withProjectFlags(command).action(workOnQueue);
}
