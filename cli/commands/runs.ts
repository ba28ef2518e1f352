import type { Command } from "commander";

export function addRunsCommand(program: Command): void {
  program.command("runs");
}
