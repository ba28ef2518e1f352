import type { Command } from "commander";

export function addGraphCommand(program: Command): void {
  program.command("graph");
}
