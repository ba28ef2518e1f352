/** Shows a run and its retries as they go, cancels on Ctrl-C, and sets the exit code by the outcome. */
import { isOver, type RunDetails, type RunId } from "../../common/model/run.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { exitCodes } from "../exit.ts";
import { cancelOnInterrupt } from "../terminal/interrupt.ts";
import { openDisplay, type Display } from "./display.ts";

export async function followToEnd(
  runner: RunnerClient,
  start: () => Promise<RunId>,
): Promise<void> {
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
  runner: RunnerClient,
  start: () => Promise<RunId>,
): Promise<RunDetails | undefined> {
  const display = await openDisplay();
  let details: RunDetails | undefined;
  await cancelOnInterrupt(
    start(),
    (run) => runner.calls.cancel(run),
    async (run) => {
      details = await follow(runner, run, display);
    },
    (notice) => display.say(notice),
  ).finally(() => display.close());
  return details;
}

/** Shows the run from its first event to its last, and returns how it ended. */
export async function follow(
  runner: RunnerClient,
  run: RunId,
  display: Display,
): Promise<RunDetails | undefined> {
  const news = { changed: false, over: false, wake: (): void => undefined };
  const subscription = runner.on("onRunChanged", ({ summary }) => {
    if (summary.id !== run) return;
    Object.assign(news, { changed: true, over: isOver(summary.state) });
    news.wake();
  });
  void runner.closed.then(() => news.wake());
  const first = await runner.calls.run(run);
  news.over ||= !first || isOver(first.summary.state);

  for (let after = 0; ;) {
    const wasOver = news.over;
    news.changed = false;
    const events = await runner.calls.events({ run, after });
    display.show(events);
    after = events.at(-1)?.id ?? after;
    if (events.length > 0) continue;
    if (wasOver) break;
    await new Promise<void>((wake) => (news.changed ? wake() : (news.wake = wake)));
  }
  subscription.dispose();
  const details = await runner.calls.run(run);
  if (details) display.finish(details);
  return details;
}
