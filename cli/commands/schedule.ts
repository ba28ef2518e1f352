import type { Command } from "commander";

export function addScheduleCommand(program: Command): void {
  program.command("schedule");
}
