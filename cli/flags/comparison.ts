/** The flags that `materialize --compare` and `compare` share. */
import type { Command } from "commander";
import { wholeNumber } from "./numbers.ts";

export interface ComparisonFlags {
  /** False for `--no-key`. */
  key?: string[] | false;
  rows?: number;
  json?: boolean;
  listAll?: boolean;
}

export const defaultRows = 10;

export function withComparisonFlags(command: Command): Command {
  const collect = (name: string, names: ComparisonFlags["key"]): string[] => [
    ...(names || []),
    name,
  ];
  return command
    .option("--key <columns>", "match rows by these columns, separated by commas", collect)
    .option("--no-key", "compare whole rows")
    .option(
      "--rows <count>",
      `how many changed, added and removed rows to print (default: ${defaultRows})`,
      wholeNumber(0, 100_000),
    )
    .option("--list-all", "with --json: also what was not rebuilt or not compared, with no counts");
}

/** Undefined has it guessed. */
export function keyOf({ key }: ComparisonFlags): string[] | undefined {
  return key === false ? [] : key;
}
