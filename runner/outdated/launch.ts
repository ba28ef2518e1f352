/** Launches what is outdated. The plan and the run share one import of the code. */
import type { RerunPlan } from "../../common/model/rerun.ts";
import type { RunId } from "../../common/model/run.ts";
import type { Runner } from "../runner.ts";
import type { Launch } from "../runs/launch.ts";
import { planOutdated } from "./plan.ts";

export async function launchOutdated(
  { project: { provenance }, launcher }: Pick<Runner, "project" | "launcher">,
  request: Launch,
  dryRun = false,
): Promise<{ plan: RerunPlan; run?: RunId }> {
  // The analyser works while Python imports.
  provenance.currentKeys(request.spec.location).catch(() => undefined);
  const made = Promise.withResolvers<RerunPlan>();
  const run = await launcher.launch(request, async (loaded) => {
    const { plan, launch } = await planOutdated(provenance, loaded, request.spec);
    made.resolve(plan);
    return dryRun ? undefined : launch;
  });
  return { plan: await made.promise, run: run?.journal.summary.id };
}
