/**
 * What Dagster loaded of some public projects. They are other people's work, so only a short hash of
 * each asset, edge and check is kept.
 */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const kinds = ["assets", "edges", "checks"] as const;

export interface Recorded {
  repository: string;
  commit: string;
  folder: string;
  /** For `daglens graph`. */
  flags?: string[];
  loaded: Record<(typeof kinds)[number], string>;
}

export const recordsFile = join(import.meta.dirname, "records.json");

export const readRecords = (): Record<string, Recorded> =>
  JSON.parse(readFileSync(recordsFile, "utf8"));

/** From the output of `daglens graph --json`. An asset is right only with its group and partitions. */
export function factsOf(json: string): Record<(typeof kinds)[number], string[]> {
  const { assets, checks } = JSON.parse(json);
  return {
    assets: assets.map(
      (each) => `${each.key} ${each.group} ${each.partitions} ${each.materializable}`,
    ),
    edges: assets.flatMap(({ key, deps }) => deps.map((dep) => `${dep} > ${key}`)),
    checks: checks.map(({ asset, name }) => `${asset} ${name}`),
  };
}

export const hashOf = (fact: string) => createHash("sha256").update(fact).digest("hex").slice(0, 8);
