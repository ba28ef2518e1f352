/** What `--outdated` does with each asset, and why, in the same words everywhere. */
import type { AssetKey } from "./asset-key.ts";
import { counted } from "./counted.ts";
import type { CheckKey } from "./graph.ts";
import { describeOutdated, type Cause } from "./outdated.ts";

export type Why =
  | { reason: "missing" | "failed" | "interrupted" | "launch-config" }
  /** The file that held its data, or the table in that file. */
  | { reason: "gone"; file: string; table?: string }
  | { reason: "outdated"; cause: Cause }
  | { reason: "in-memory"; reader: string }
  /** One step builds both. */
  | { reason: "sibling"; sibling: string }
  /** An equal value of the upstream asset would spare it, if it `loads` that value. */
  | { reason: "upstream"; upstream: AssetKey; loads: boolean }
  | { reason: "changed-input" | "same-input"; upstream: AssetKey }
  /** For a check. */
  | { reason: "unchecked" | "check-failed" }
  /** `behind` is outdated, and upstream of it. */
  | { reason: "fresh"; readsOutside?: boolean; behind?: AssetKey }
  | { reason: "observed" };

/** An asset, or one of its checks. */
export interface Subject {
  asset: AssetKey;
  check?: string;
}

/** Some of what a step builds and checks. */
export interface Part {
  assets: AssetKey[];
  checks: CheckKey[];
}

export interface Decision extends Subject {
  /** `maybe` is settled in the run, once the assets upstream are built. */
  action: "run" | "maybe" | "skip";
  why: Why;
}

export interface RerunPlan {
  /** One for each selected asset, upstream first, and one for each check that runs by itself. */
  decisions: Decision[];
  /** A key, or `from...to`. */
  partition?: string;
  notices: string[];
}

export function subjectOf({ asset, check }: Subject): string {
  return check === undefined ? asset : `${asset}:${check}`;
}

export function subjectsOf({ assets, checks }: Part): Subject[] {
  return [
    ...assets.map((asset) => ({ asset })),
    ...checks.map(({ asset, name }) => ({ asset, check: name })),
  ];
}

/** What is left of a step's work once these are settled. */
export function partToRun({ assets, checks }: Part, decisions: Decision[]): Part {
  const skipped = new Set(decisions.filter(({ action }) => action === "skip").map(subjectOf));
  return {
    assets: assets.filter((asset) => !skipped.has(asset)),
    checks: checks.filter(({ asset, name }) => !skipped.has(subjectOf({ asset, check: name }))),
  };
}

export function describeWhy({ action, why }: Decision): string {
  switch (why.reason) {
    case "missing":
      return "it was never materialized";
    case "failed":
      return "its last attempt failed";
    case "interrupted":
      return "its last attempt was cut short";
    case "launch-config":
      return "it was built with other config";
    case "gone":
      return why.table === undefined
        ? `its stored output is gone (${why.file})`
        : `its table ${why.table} is gone from ${why.file}`;
    case "outdated":
      return describeOutdated(why.cause);
    case "in-memory":
      return `its output is not kept from run to run, and ${why.reader} reads it`;
    case "sibling":
      return `one step builds it with ${why.sibling}`;
    case "upstream":
      if (action === "run") return `${why.upstream} is rebuilt${why.loads ? "" : tiedByDeps}`;
      return why.loads ? `if the data of ${why.upstream} changes` : `if ${why.upstream} is rebuilt`;
    case "changed-input":
      return `${why.upstream} was rebuilt, and its data is not known to be the same`;
    case "same-input":
      return `the data of ${why.upstream} is unchanged`;
    case "unchecked":
      return "it has no result for the present data";
    case "check-failed":
      return "it failed last time";
    case "observed":
      return "it observes the outside world, so only Observe runs it";
    case "fresh":
      return [
        why.behind ? `up to date with its inputs, but ${why.behind} is outdated` : "up to date",
        ...(why.readsOutside ? [readsOutside] : []),
      ].join("; ");
  }
}

const tiedByDeps = ", and is not passed to it as a value";
const readsOutside = "it reads the outside world, which only Materialize reads anew";

/** "2 to run, 3 that may follow, 40 up to date" */
export function describePlan({ decisions, partition }: RerunPlan): string {
  const count = (action: Decision["action"]): number =>
    decisions.filter((each) => each.action === action).length;
  const [run, maybe, skip] = [count("run"), count("maybe"), count("skip")];
  const scope = partition === undefined ? "" : ` for ${partition}`;
  if (run === 0) {
    return `Nothing to run${scope}: ${counted(skip, "asset")} ${skip === 1 ? "is" : "are"} up to date`;
  }
  const others = [maybe > 0 && `${maybe} that may follow`, skip > 0 && `${skip} up to date`];
  return [`${run} to run${scope}`, ...others].filter(Boolean).join(", ");
}

/** The plan's decisions, with each `maybe` that the run has settled. */
export function settledDecisions(
  { decisions }: RerunPlan,
  steps: { decisions?: Decision[] }[],
): Decision[] {
  const settled = new Map(
    steps.flatMap((step) => step.decisions ?? []).map((each) => [subjectOf(each), each]),
  );
  return decisions.map((each) => settled.get(subjectOf(each)) ?? each);
}
