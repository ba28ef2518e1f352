import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { RunDetails } from "../../common/model/run.ts";
import type { Session } from "../connection/session.ts";

// This is asked at each change of any run, so it looks no further back than this.
const runsSearched = 200;

/** The job's newest run, whoever launched it, if that is recent or still under way. */
export async function latestRunOfJob(
  history: Pick<Session["calls"], "runs" | "activeRuns" | "run">,
  location: CodeLocation,
  job: string,
): Promise<RunDetails | undefined> {
  const summaries = await Promise.all([
    history.runs({ limit: runsSearched }),
    history.activeRuns(),
  ]);
  for (const { id } of summaries.flat().filter(({ title }) => title === job)) {
    // An asset, or a job of another location, may have the same name.
    const details = await history.run(id);
    const { selection, location: from } = details?.spec ?? {};
    if (selection?.kind === "job" && from && locationId(from) === locationId(location))
      return details;
  }
  return undefined;
}
