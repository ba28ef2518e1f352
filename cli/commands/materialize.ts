import type { Command } from "commander";

export function addMaterializeCommand(program: Command): void {
  program.command("materialize");
}
