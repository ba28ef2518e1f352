/** How `backfill` and `status` are told which assets or which job they are about. */
import { Option, type Command } from "commander";
import type { Selection } from "../../common/model/run.ts";
import { withLocationFlags, type LocationFlags } from "../location.ts";
import { withPythonFlag, type PythonFlags } from "../runner.ts";

export interface SelectionFlags extends LocationFlags, PythonFlags {
  location?: string;
  select?: string;
  job?: string;
  partitionSet?: string;
  json?: boolean;
}

export function withSelectionFlags(command: Command): Command {
  return withPythonFlag(withLocationFlags(command))
    .option("-l, --location <name>", "which code location, where the project has several")
    .option("--select <selection>", "Dagster's asset selection syntax")
    .addOption(new Option("-j, --job <name>", "a job, in place of assets").conflicts("select"))
    .option("--partition-set <name>", "for a pipeline of solids that has several")
    .option("--json", "for programs");
}

export function selectionOf({ select, job, partitionSet }: SelectionFlags): Selection | undefined {
  if (select !== undefined) return { kind: "query", query: select };
  return (job ?? partitionSet) === undefined ? undefined : { kind: "job", name: job, partitionSet };
}
