/** What a branch changes: the working tree, compared with the commit at which the branch began. */
import type { AssetKey } from "./asset-key.ts";
import type { CodePartKind } from "./code-key.ts";
import { counted } from "./counted.ts";

export interface Base {
  /** As it was named, or the main branch that was found. */
  revision: string;
  /** The merge base. */
  commit: string;
}

export interface Reason {
  kind: CodePartKind | "definition" | "dependencies" | "setting" | "check" | "upstream" | "unread";
  /** "rates.py: convert was edited" */
  text: string;
  /** Relative to the top of the repository, with slashes. */
  file?: string;
  /** Counts from 1. */
  line?: number;
}

/** A job, schedule or sensor. `affected` means that it is as it was, but what it runs is not. */
export interface Touched {
  name: string;
  /** Only where there are several code locations. */
  location?: string;
  change: "added" | "removed" | "changed" | "affected" | "unknown";
  reasons: string[];
}

export interface ImpactWarning {
  kind: "orphaned-history" | "needs-backfill";
  asset: AssetKey;
  text: string;
}

export const assetChanges = [
  "added",
  "removed",
  "changed",
  "downstream",
  "unknown",
  "adjusted",
] as const;
export type AssetChange = (typeof assetChanges)[number];

/** Each list of names is sorted, and no name is in two of them. */
export interface Impact {
  /** The top of its working tree. */
  repository: string;
  base: Base;
  added: AssetKey[];
  removed: AssetKey[];
  changed: AssetKey[];
  downstream: AssetKey[];
  /** Keys, and for definitions whose keys cannot be read, their names and places. */
  unknown: string[];
  /** They make the same data, but have other checks, labels or automation. */
  adjusted: AssetKey[];
  /** For each name in those lists. */
  reasons: Record<string, Reason[]>;
  jobs: Touched[];
  schedules: Touched[];
  sensors: Touched[];
  warnings: ImpactWarning[];
  /** The dependencies among the listed assets, upstream first. */
  edges: [string, string][];
}

export interface Mark {
  change: AssetChange;
  reasons: Reason[];
}

/** Whether the asset may have other data on this branch. */
export function mayDiffer(mark: Mark | undefined): boolean {
  return mark !== undefined && mark.change !== "adjusted";
}

export function marksOf(impact: Impact): Map<string, Mark> {
  return new Map(
    assetChanges.flatMap((change) =>
      impact[change].map((name): [string, Mark] => [
        name,
        { change, reasons: impact.reasons[name] ?? [] },
      ]),
    ),
  );
}

/** "2 changed, 5 downstream, 1 job" */
export function summarizeImpact(impact: Impact): string {
  const counts = [
    ...assetChanges.map(
      (change) =>
        impact[change].length && `${impact[change].length.toLocaleString("en")} ${change}`,
    ),
    impact.jobs.length && counted(impact.jobs.length, "job"),
    impact.schedules.length && counted(impact.schedules.length, "schedule"),
    impact.sensors.length && counted(impact.sensors.length, "sensor"),
  ];
  return counts.filter(Boolean).join(", ") || "no definition is affected";
}
