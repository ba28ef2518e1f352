import type { Session } from "../../app/connection/session.ts";
import { rememberChoices } from "../../app/launch/memory.ts";
import { withSavedConfig } from "../../app/launch/saved-config.ts";
import { planReport, runReport } from "../../app/runs/outdated.ts";
import { startRun, type Started } from "../../app/runs/start.ts";
import type { RunId, RunSpec, Selection } from "../../common/model/run.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { launchOptions, savedConfigOf, type LaunchFlags } from "../flags/launch.ts";
import { oneLocation } from "../locations.ts";
import { requestedAt, runtimeFor, withRunner } from "../runner.ts";
import { printJson } from "../terminal/print.ts";
import { followToEnd } from "./follow.ts";
import { planLines } from "./plan-lines.ts";

export interface RunFlags extends LaunchFlags {
  outdated?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

/** Keeps the old values. What it gives is told of the launch, and then prints in place of the report. */
export type Comparer = (
  runner: Session,
  request: { runtime: Runtime; spec: RunSpec },
) => Promise<{
  compareAfter(run: RunId | undefined): Promise<void>;
  print(hasRun: boolean): Promise<void>;
}>;

export async function launch(
  selection: Selection,
  flags: RunFlags,
  comparer?: Comparer,
): Promise<void> {
  const options = launchOptions(flags);
  const location = await oneLocation(flags, selection);
  const runtime = await runtimeFor(location, flags);
  const spec = await withSavedConfig({ location, selection, ...options }, savedConfigOf(flags));
  await withRunner(location.root, async (runner) => {
    const comparing = await comparer?.(runner, { runtime, spec });
    let started: Started = {};
    const runs = await followToEnd(
      runner,
      async (display) => {
        try {
          started = await startRun(runner.calls, { runtime, spec, requestedAt }, flags);
        } finally {
          await comparing?.compareAfter(started.run);
        }
        const { run, plan } = started;
        if (flags.remember && !flags.dryRun) rememberChoices(spec);
        if (plan && !flags.json) display.say(planLines(plan, flags.dryRun ?? false).join("\n"));
        // A run ends with its notices.
        if (!run && !flags.json) plan?.notices.forEach((notice) => display.say(`Note: ${notice}`));
        return run;
      },
      flags,
    );
    if (comparing) await comparing.print(started.run !== undefined);
    else if (flags.json) printJson(runReport(runs) ?? (started.plan && planReport(started.plan)));
  });
}
