/** Words for what checks found. Only a pass of the data as it is now counts as a pass. */
import type { CheckResult } from "./asset-status.ts";
import { counted } from "./counted.ts";

/** From the most pressing to the least. */
const verdicts = ["errored", "failed", "old", "passed"] as const;
export type Verdict = (typeof verdicts)[number];

const beforeTheBuild = "before the latest build";

export function verdictOf({ error, passed, old }: CheckResult): Verdict {
  if (error !== undefined) return "errored";
  if (!passed) return "failed";
  return old ? "old" : "passed";
}

export function describeResult(result: CheckResult): string {
  const words = verdictOf({ ...result, old: false });
  return result.old ? `${words} ${beforeTheBuild}` : words;
}

/** The most pressing verdict among the results, in words such as "2 checks failed". */
export function worstOf(results: CheckResult[]): { verdict: Verdict; words: string } | undefined {
  const verdict = verdicts.find((each) => results.some((result) => verdictOf(result) === each));
  const alike = results.filter((result) => verdictOf(result) === verdict);
  const telling = alike.find(({ old }) => !old) ?? alike[0];
  return (
    verdict &&
    telling && { verdict, words: `${counted(alike.length, "check")} ${describeResult(telling)}` }
  );
}

export function isBad(verdict: Verdict | undefined): boolean {
  return verdict === "errored" || verdict === "failed";
}
