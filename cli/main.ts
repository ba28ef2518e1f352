/** The `daglens` command. */
import { CommanderError } from "commander";
import { fitAddressSpace } from "./address-space.ts";
import { exitCodes } from "./exit.ts";
import { describeWithHint } from "./hints.ts";
import { program } from "./program.ts";
import { badRequest, refusedBy, type Refused } from "./refused.ts";
import { printJson } from "./terminal/print.ts";

fitAddressSpace();

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`The output cannot be written: ${error.message}`);
  process.exit(exitCodes.failure);
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    // It has printed its own words, or the help that was asked for.
    if (error.exitCode !== 0)
      endAsRefused({ code: badRequest, message: error.message.replace(/^error: /, "") });
    return;
  }
  const refused = refusedBy(error, describeWithHint);
  if (!refused) throw error;
  console.error(refused.message);
  endAsRefused(refused);
});

function endAsRefused(error: Refused): void {
  // The flags may not have been parsed, if the mistake is among them.
  if (process.argv.includes("--json")) printJson({ error });
  process.exitCode = exitCodes.refused;
}
