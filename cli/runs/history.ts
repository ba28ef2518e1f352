/** The work of `daglens runs`. */
import type { StepKey } from "../../common/model/run-event.ts";
import { describeOutcome, type RunDetails, type RunSummary } from "../../common/model/run.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { Refusal } from "../exit.ts";
import { projectRoot } from "../location.ts";
import { runtimeFor, valueOf, withRunner, type PythonFlags } from "../runner.ts";
import { formatTable } from "../table.ts";
import { openDisplay } from "./display.ts";
import { follow, followToEnd } from "./follow.ts";
import { duration, outcome, shortId } from "./lines.ts";

const searchPage = 500;

export async function listRuns({ limit, json }: { limit: number; json?: boolean }): Promise<void> {
  const runs = await withRunner(await projectRoot(), ({ calls }) => calls.runs({ limit }));
  if (json) {
    const described = runs.map((run) => ({ ...run, outcome: describeOutcome(run) }));
    return console.log(JSON.stringify(described, undefined, 2));
  }
  if (runs.length === 0) return console.log("No runs yet. Start one with `daglens materialize`.");
  const rows = runs.map((run) => [
    shortId(run),
    new Date(run.startedAt).toLocaleString("sv"),
    duration(run),
    [run.title, run.partition].filter(Boolean).join(" "),
    outcome(run),
  ]);
  console.log(formatTable(["RUN", "STARTED", "TOOK", "WHAT", "OUTCOME"], rows));
}

export function showRun(prefix: string | undefined, flags: { json?: boolean }): Promise<void> {
  return withRun(prefix, async (runner, run) => {
    if (flags.json) return console.log(JSON.stringify(run, undefined, 2));
    console.log(`${run.summary.title}, forked after: ${run.fork.point}. ${run.fork.reason}`);
    const display = await openDisplay();
    await follow(runner, run.summary.id, display).finally(() => display.close());
  });
}

export function cancelRun(prefix: string | undefined): Promise<void> {
  return withRun(prefix, async ({ calls }, { summary }) => {
    await calls.cancel(summary.id);
    const ended = (await calls.run(summary.id))?.summary ?? summary;
    console.log(`Run ${shortId(ended)} ${outcome(ended)}`);
  });
}

export function retryRun(
  prefix: string | undefined,
  flags: PythonFlags & { from?: StepKey; all?: boolean },
): Promise<void> {
  const rest: ReexecuteFrom = { kind: flags.all ? "start" : "failure" };
  const from: ReexecuteFrom = flags.from ? { kind: "step", step: flags.from } : rest;
  return withRun(prefix, (runner, { summary, spec }) => {
    const request = { runtime: runtimeFor(spec.location, flags), run: summary.id, from };
    return followToEnd(runner, async () => valueOf(await runner.calls.reexecute(request)));
  });
}

async function withRun(
  prefix: string | undefined,
  work: (runner: RunnerClient, run: RunDetails) => Promise<void>,
): Promise<void> {
  await withRunner(await projectRoot(), async (runner) => {
    const found = await findRun(runner, prefix ?? "");
    const run = found && (await runner.calls.run(found.id));
    if (!run) throw new Refusal(prefix ? `No run's id starts with ${prefix}.` : "No runs yet.");
    await work(runner, run);
  });
}

async function findRun({ calls }: RunnerClient, prefix: string): Promise<RunSummary | undefined> {
  let page: RunSummary[] = [];
  do {
    page = await calls.runs({ limit: searchPage, before: page.at(-1)?.id });
    const found = page.find(({ id }) => id.startsWith(prefix));
    if (found) return found;
  } while (page.length > 0);
  return undefined;
}
