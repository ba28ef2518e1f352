/** The `daglens` command. */
import { CommanderError } from "commander";
import { ProblemError } from "../common/protocol/problem-error.ts";
import { fitAddressSpace } from "./address-space.ts";
import { exitCodes, Refusal } from "./exit.ts";
import { describeWithHint } from "./hints.ts";
import { program } from "./program.ts";

fitAddressSpace();

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`The output cannot be written: ${error.message}`);
  process.exit(exitCodes.failure);
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof Refusal) console.error(error.message);
  else if (error instanceof ProblemError) console.error(describeWithHint(error.problem));
  else if (!(error instanceof CommanderError)) throw error;
  const askedForHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = askedForHelp ? exitCodes.success : exitCodes.refused;
});
