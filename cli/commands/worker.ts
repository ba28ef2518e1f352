import type { Command } from "commander";

export function addWorkerCommand(program: Command): void {
  program.command("worker");
}
