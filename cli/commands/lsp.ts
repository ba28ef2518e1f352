import type { Command } from "commander";

export function addLspCommand(program: Command): void {
  program.command("lsp");
}
