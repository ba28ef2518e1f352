/** Changes that a person makes to the record by hand, and the words for them. */
import type { AssetKey } from "./asset-key.ts";
import { counted } from "./counted.ts";

/** A `DynamicPartitionsDefinition`. The Dagster instance holds its keys, under its name. */
export interface DynamicSet {
  name: string;
  /** Oldest first. */
  keys: string[];
  assets: AssetKey[];
  jobs: string[];
  /** It is one of the two dimensions of some asset or job. */
  isDimension: boolean;
}

export interface Addition {
  set: string;
  added: string[];
  /** Those that were there already. */
  existing: string[];
}

export interface Deletion {
  set: string;
  keys: string[];
  /** Each asset that loses partitions, in any loaded code location, and how many of those have data. */
  assets: { asset: AssetKey; partitions: number; materialized: number }[];
}

/** All that is on record for one asset. */
export interface AssetRecord {
  asset: AssetKey;
  materializations: number;
  /** The partitions that those are of. */
  partitions: number;
  observations: number;
  checkResults: number;
  /** The partitions whose latest attempt failed, or 1 if an asset with none did. */
  failures: number;
}

/** A question to put before something is removed. */
export interface Warning {
  question: string;
  lines: string[];
  consequence: string;
}

/** Why Dagster could not work with this key. Not every version checks as the key is added. */
export function faultOfKey(key: string, set: Pick<DynamicSet, "isDimension">): string | undefined {
  if (key.trim() === "") return "it is empty";
  if (key.includes("...")) return '"..." stands for a range';
  if (/\p{Cc}/u.test(key)) return "it has a line break or another control character";
  return set.isDimension && key.includes("|") ? '"|" separates dimensions' : undefined;
}

export function describeAddition({ set, added, existing }: Addition): string {
  return [
    added.length > 0 && `Added ${named(added, "partition")} to ${set}.`,
    existing.length > 0 && `${set} already has ${named(existing, "partition")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function warnOfDeletion({ set, keys, assets }: Deletion): Warning {
  return {
    question: `Delete ${named(keys, "partition")} from ${set}?`,
    lines: assets.map(
      ({ asset, partitions, materialized }) =>
        `${asset} loses ${counted(partitions, "partition")}, ${materialized} of them materialized`,
    ),
    consequence: "Stored data and past results stay, and show again if a key is added back.",
  };
}

export function describeDeletion({ set, keys }: Deletion): string {
  return `Deleted ${named(keys, "partition")} from ${set}.`;
}

export function describeReport(asset: AssetKey, partitions: string[]): string {
  const which = partitions.length > 0 ? `, for ${named(partitions, "partition")}` : "";
  return `Reported a materialization of ${asset}${which}.`;
}

export function warnOfWipe(records: AssetRecord[]): Warning {
  return {
    question: `Wipe the record of ${assetsOf(records)}?`,
    lines: records.map((record) => `${record.asset} loses ${describeRecord(record)}`),
    consequence:
      "This cannot be undone, here or in the Dagster instance. Stored data and the runs' logs stay.",
  };
}

export function describeWipe(records: AssetRecord[]): string {
  return records.length > 0
    ? `Wiped ${assetsOf(records)}.`
    : "Nothing is on record, so there is nothing to wipe.";
}

function describeRecord(record: AssetRecord): string {
  const { materializations, partitions, observations, checkResults, failures } = record;
  const spread = partitions > 0 ? ` of ${counted(partitions, "partition")}` : "";
  const parts = [
    materializations > 0 && counted(materializations, "materialization") + spread,
    observations > 0 && counted(observations, "observation"),
    checkResults > 0 && counted(checkResults, "check result"),
    failures > 0 && counted(failures, "failure"),
  ];
  return parts.filter(Boolean).join(", ") || "its entry, which has no results";
}

function assetsOf(records: AssetRecord[]): string {
  return named(
    records.map(({ asset }) => asset),
    "asset",
  );
}

const maxNamed = 5;

function named(names: string[], noun: string): string {
  if (names.length <= maxNamed) return names.join(", ");
  return `${counted(names.length, noun)} (${names.slice(0, maxNamed).join(", ")}, …)`;
}
