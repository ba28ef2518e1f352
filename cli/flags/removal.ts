/** The flags of a command that removes something, and so asks first. */
import type { Command } from "commander";

export interface RemovalFlags {
  yes?: boolean;
  noprompt?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export function withRemovalFlags(command: Command): Command {
  return command
    .option("-y, --yes", "do not ask first; needed where there is no terminal")
    .option("--noprompt", "the same as --yes, in Dagster's spelling")
    .option("--dry-run", "show what would be removed, and remove nothing")
    .option("--json", "print JSON");
}
