/** How a command is told which assets or which job it is about. */
import { existsSync } from "node:fs";
import { Option, type Command } from "commander";
import type { Selection } from "../../common/model/run.ts";
import { Refusal } from "../exit.ts";
import {
  withChoiceFlag,
  withProjectFlags,
  type ChoiceFlags,
  type ProjectFlags,
} from "./project.ts";

export interface AssetFlags {
  select?: string[];
}

export interface SelectionFlags extends ProjectFlags, ChoiceFlags, AssetFlags {
  job?: string;
  partitionSet?: string;
  json?: boolean;
}

export function withAssets(command: Command): Command {
  const collect = (clause: string, clauses: string[] = []): string[] => [...clauses, clause];
  return command
    .argument("[assets...]", `in Dagster's selection syntax: orders, +orders, group:sales, "*"`)
    .option("--select <selection>", "the same as the assets, in Dagster's spelling", collect);
}

export function withSelectionFlags(command: Command): Command {
  return withAssets(withChoiceFlag(withProjectFlags(command)))
    .addOption(new Option("-j, --job <name>", "a job, in place of assets").conflicts("select"))
    .option("--partition-set <name>", "the partition set, if a pipeline of solids has several")
    .option("--json", "print JSON");
}

/** All that the arguments and each `--select` name, as one selection. */
export function queryOf(assets: string[], { select = [] }: AssetFlags): string | undefined {
  const clauses = [...select, ...assets];
  // No asset key ends so, but a shell turns a bare * into the names of the folder's files.
  const file = clauses.find((clause) => /^[^:]*\.(py|toml)$/.test(clause) && existsSync(clause));
  if (file !== undefined) {
    throw new Refusal(
      `${file} is a file, not an asset. Select every asset with "*", in quotes, and name a file with -f.`,
    );
  }
  // A list may be typed as `orders, revenue`.
  const trimmed = clauses.map((clause) => clause.replace(/,$/, ""));
  return clauses.length > 0 ? trimmed.join(",") : undefined;
}

export function selectionOf(assets: string[], flags: SelectionFlags): Selection | undefined {
  const { job, partitionSet } = flags;
  const query = queryOf(assets, flags);
  if (query !== undefined && job !== undefined) {
    throw new Refusal("Name either assets or a job, and not both.");
  }
  if (query !== undefined) return { kind: "query", query };
  return (job ?? partitionSet) === undefined ? undefined : { kind: "job", name: job, partitionSet };
}
