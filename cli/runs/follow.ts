/** Shows a run and its retries as they go, cancels on Ctrl-C, and sets the exit code by the outcome. */
import type { Session } from "../../app/connection/session.ts";
import { followRun } from "../../app/runs/follow.ts";
import { findUnbuiltInputs } from "../../app/runs/unbuilt-inputs.ts";
import type { RunDetails, RunId } from "../../common/model/run.ts";
import { exitCodes } from "../exit.ts";
import { cancelOnInterrupt } from "../terminal/interrupt.ts";
import { openDisplay, type Display } from "./display.ts";

export async function followToEnd(runner: Session, start: () => Promise<RunId>): Promise<void> {
  for (let next: typeof start | undefined = start; next;) {
    const details = await followOne(runner, next);
    const succeeded = details?.summary.state === "succeeded";
    process.exitCode = succeeded ? exitCodes.success : exitCodes.failure;
    const retry = details?.willRetry && (await runner.calls.retryOf(details.summary.id));
    if (retry) console.log("Trying again, as run_retries in dagster.yaml asks.");
    next = retry ? () => Promise.resolve(retry) : undefined;
  }
}

async function followOne(
  runner: Session,
  start: () => Promise<RunId>,
): Promise<RunDetails | undefined> {
  const display = await openDisplay();
  let details: RunDetails | undefined;
  const importing = runner.on("onImporting", ({ location, isImporting, activity }) => {
    if (isImporting) display.showImport(location, activity);
  });
  await cancelOnInterrupt(
    start().finally(() => importing.dispose()),
    (run) => runner.calls.cancel(run),
    async (run) => {
      details = await showRunToEnd(runner, run, display);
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
