/** Finds the run or the backfill that the user most likely means. */
import { isActive, type BackfillSummary } from "../../common/model/backfill.ts";
import type { RunSummary } from "../../common/model/run.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";

const searchPage = 500;
const recentBackfills = 5;

export function shortId({ id }: Pick<RunSummary, "id">): string {
  return id.slice(0, 8);
}

/**
 * With no prefix, only the latest run. The search ends early for an id as long as those that are
 * printed, which no other run shares.
 */
export async function runsStartingWith(calls: RunnerCalls, prefix?: string): Promise<RunSummary[]> {
  if (!prefix) return latest(await calls.runs({ limit: searchPage }));
  const found: RunSummary[] = [];
  let page: RunSummary[] = [];
  do {
    page = await calls.runs({ limit: searchPage, before: page.at(-1)?.id });
    found.push(...page.filter(({ id }) => id.startsWith(prefix)));
  } while (page.length > 0 && !found.some((run) => prefix.startsWith(shortId(run))));
  return found;
}

/** A run that waits for a backfill of its inputs is older than that backfill's runs, and outlasts them. */
function latest(newestFirst: RunSummary[]): RunSummary[] {
  const [newest] = newestFirst;
  const own = newestFirst.find(({ backfill }) => !backfill);
  const outlasts = own && (own.endedAt ?? Infinity) >= (newest?.endedAt ?? Infinity);
  return outlasts ? [own] : newestFirst.slice(0, 1);
}

/** The one that is under way, waits to be resumed, or has just failed. */
export async function notableBackfill(
  calls: RunnerCalls,
  newestRun: RunSummary | undefined,
): Promise<BackfillSummary | undefined> {
  const recent = await calls.backfills({ limit: recentBackfills });
  const [newest] = recent;
  // Its last run may well have succeeded, and that alone would be on show.
  const justFailed = newest?.state === "failed" && newestRun?.backfill === newest.id;
  return (
    recent.find(isActive) ?? (justFailed || newest?.state === "interrupted" ? newest : undefined)
  );
}
