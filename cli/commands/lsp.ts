import type { Command } from "commander";
import { thisCommand } from "../runner.ts";

export function addLspCommand(program: Command): void {
  program
    .command("lsp")
    .description("serve the language server on standard input and output, for any editor")
    .option("--stdio", "accepted because many editors pass it")
    .option("--clientProcessId <id>", "the editor's process, with which the server ends")
    .action(async () => {
      const { serveStandardStreams } = await import("../../app/language-server/stdio.ts");
      serveStandardStreams(thisCommand);
    });
}
