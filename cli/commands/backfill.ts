import type { Command } from "commander";

export function addBackfillCommand(program: Command): void {
  program.command("backfill");
}
