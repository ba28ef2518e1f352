import type { Command } from "commander";
import { wholeNumber } from "../flags/numbers.ts";
import { withProjectFlags } from "../flags/project.ts";
import { serve } from "../serve/serve.ts";

export function addServeCommand(program: Command): void {
  const port = wholeNumber(0, 65_535);
  const command = program
    .command("serve")
    .description("keep the project loaded, and its schedules and sensors ticking")
    .option("--http <port>", "answer Dagster's GraphQL API on this loopback port", port);
  withProjectFlags(command).action(serve);
}
