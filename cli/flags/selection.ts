/** How `backfill` and `status` are told which assets or which job they are about. */
import { Option, type Command } from "commander";
import type { Selection } from "../../common/model/run.ts";
import {
  withChoiceFlag,
  withProjectFlags,
  type ChoiceFlags,
  type ProjectFlags,
} from "./project.ts";

export interface SelectionFlags extends ProjectFlags, ChoiceFlags {
  select?: string;
  job?: string;
  partitionSet?: string;
  json?: boolean;
}

export function withSelectionFlags(command: Command): Command {
  return withChoiceFlag(withProjectFlags(command))
    .option("--select <selection>", "Dagster's asset selection syntax")
    .addOption(new Option("-j, --job <name>", "a job, in place of assets").conflicts("select"))
    .option("--partition-set <name>", "for a pipeline of solids that has several")
    .option("--json", "print JSON");
}

export function selectionOf({ select, job, partitionSet }: SelectionFlags): Selection | undefined {
  if (select !== undefined) return { kind: "query", query: select };
  return (job ?? partitionSet) === undefined ? undefined : { kind: "job", name: job, partitionSet };
}
