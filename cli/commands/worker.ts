import { availableParallelism } from "node:os";
import type { Command } from "commander";
import { withLocationFlags } from "../location.ts";
import { wholeNumber } from "../numbers.ts";
import { workOnQueue } from "../remote/queue-worker.ts";
import { withPythonFlag } from "../runner.ts";

export function addWorkerCommand(program: Command): void {
  const command = program
    .command("worker")
    .description("carry out the runs that are launched with --queue")
    .requiredOption("--queue <name>", "the Celery queue to take runs from")
    .option(
      "--concurrency <runs>",
      "the most runs at once",
      wholeNumber(1, 10_000),
      availableParallelism(),
    );
  withPythonFlag(withLocationFlags(command)).action(workOnQueue);
}
