import type { Command } from "commander";

export function addSensorCommand(program: Command): void {
  program.command("sensor");
}
