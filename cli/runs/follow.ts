/** Shows a run and its retries as they go, cancels on Ctrl-C, and sets the exit code by the outcome. */
import type { Session } from "../../app/connection/session.ts";
import { followRun } from "../../app/runs/follow.ts";
import { findUnbuiltInputs } from "../../app/runs/unbuilt-inputs.ts";
import type { RunDetails, RunId } from "../../common/model/run.ts";
import { exitCodes } from "../exit.ts";
import { cancelOnInterrupt } from "../terminal/interrupt.ts";
import { openDisplay, type Display } from "./display.ts";

/** It gives no run if there is nothing to do. */
type Start = (display: Display) => Promise<RunId | undefined>;

/** Returns the run and its retries. With `json`, standard output is left for that. */
export async function followToEnd(
  runner: Session,
  start: Start,
  { json }: { json?: boolean } = {},
): Promise<RunDetails[]> {
  const runs: RunDetails[] = [];
  for (let next: Start | undefined = start; next;) {
    const details = await followOne(runner, next, await openDisplay({ isAside: json }));
    if (details) runs.push(details);
    const retry = details?.willRetry && (await runner.calls.retryOf(details.summary.id));
    const again: Start = (display) => {
      display.say("Trying again, as run_retries in dagster.yaml asks.");
      return Promise.resolve(retry || undefined);
    };
    next = retry ? again : undefined;
  }
  return runs;
}

async function followOne(
  runner: Session,
  start: Start,
  display: Display,
): Promise<RunDetails | undefined> {
  let details: RunDetails | undefined;
  const importing = runner.on("onImporting", ({ location, isImporting, activity }) => {
    if (isImporting) display.showImport(location, activity);
  });
  await cancelOnInterrupt(
    start(display).finally(() => importing.dispose()),
    async (run) => run && runner.calls.cancel(run),
    async (run) => {
      details = run && (await showRunToEnd(runner, run, display));
      const succeeded = !run || details?.summary.state === "succeeded";
      process.exitCode = succeeded ? exitCodes.success : exitCodes.failure;
    },
    (notice) => display.say(notice),
  ).finally(() => display.close());
  return details;
}

/** Shows the run from its first event to its last, and returns how it ended. */
export async function showRunToEnd(
  session: Session,
  run: RunId,
  display: Display,
): Promise<RunDetails | undefined> {
  const details = await followRun(session, run, (events) => display.show(events));
  if (details) display.finish(details, await findUnbuiltInputs(session.calls, details));
  return details;
}
