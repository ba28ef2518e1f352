/** The work of `daglens runs`. */
import type { Session } from "../../app/connection/session.ts";
import { runsStartingWith, shortId } from "../../app/runs/find.ts";
import { runReport } from "../../app/runs/outdated.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import {
  describeOutcome,
  isOver,
  type RunDetails,
  type RunId,
  type RunSummary,
} from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import { Refusal } from "../exit.ts";
import { byPrefix } from "../flags/id.ts";
import type { ChoiceFlags, PythonFlags } from "../flags/project.ts";
import { historyRoot } from "../locations.ts";
import { requestedAt, runtimeFor, withRunner } from "../runner.ts";
import { localTime, printJson, printReport } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import { openDisplay } from "./display.ts";
import { followToEnd, showRunToEnd } from "./follow.ts";
import { forkLines } from "./fork-lines.ts";
import { duration, outcome } from "./lines.ts";

type HistoryFlags = ChoiceFlags & { json?: boolean };

export async function listRuns(flags: HistoryFlags & { limit: number }): Promise<void> {
  const { limit, json } = flags;
  const root = await historyRoot(flags);
  const runs = await withRunner(root, ({ calls }) => calls.runs({ limit }));
  if (json) return printJson(runs.map(withOutcome));
  if (runs.length === 0)
    return console.log(`No runs yet in ${root}. Start one with \`daglens materialize\`.`);
  const rows = runs.map((run) => [
    shortId(run),
    localTime(run.startedAt),
    duration(run),
    [run.title, run.partition].filter(Boolean).join(" "),
    outcome(run),
  ]);
  console.log(formatTable(["RUN", "STARTED", "TOOK", "WHAT", "OUTCOME"], rows));
}

export function showRun(prefix: string | undefined, flags: HistoryFlags): Promise<void> {
  return withRun(prefix, flags, async (runner, run) => {
    if (flags.json) return printJson(run);
    const opening = `${run.summary.title}\nSteps share: ${run.fork.point}.`;
    console.log(forkLines(opening, run.fork).join("\n"));
    const display = await openDisplay({ notesFork: false });
    await showRunToEnd(runner, run.summary.id, display).finally(() => display.close());
  });
}

export function cancelRun(prefix: string | undefined, flags: HistoryFlags): Promise<void> {
  return withRun(prefix, flags, async ({ calls }, { summary }) => {
    if (isOver(summary.state)) {
      if (flags.json) return printJson(withOutcome(summary));
      console.log(`Run ${shortId(summary)} had already ended: ${outcome(summary)}`);
      const going = (await calls.activeRuns()).map((run) => `${shortId(run)} (${run.title})`);
      if (going.length > 0) console.log(`Still going: ${going.join(", ")}`);
      return;
    }
    await calls.cancel(summary.id);
    const ended = (await calls.run(summary.id))?.summary ?? summary;
    printReport(flags, withOutcome(ended), `Run ${shortId(ended)} ${outcome(ended)}`);
  });
}

export function retryRun(
  prefix: string | undefined,
  flags: HistoryFlags & PythonFlags & { from?: StepKey; all?: boolean },
): Promise<void> {
  const rest: ReexecuteFrom = { kind: flags.all ? "start" : "failure" };
  const from: ReexecuteFrom = flags.from ? { kind: "step", step: flags.from } : rest;
  return withRun(prefix, flags, async (runner, { summary, spec }) => {
    const request = {
      runtime: await runtimeFor(spec.location, flags),
      run: summary.id,
      from,
      requestedAt,
    };
    const start = async (): Promise<RunId> => valueOf(await runner.calls.reexecute(request));
    const runs = await followToEnd(runner, start, flags);
    if (flags.json) printJson(runReport(runs));
  });
}

function withOutcome(run: RunSummary): object {
  return { ...run, outcome: describeOutcome(run) };
}

async function withRun(
  prefix: string | undefined,
  flags: ChoiceFlags,
  work: (runner: Session, run: RunDetails) => Promise<void>,
): Promise<void> {
  await withRunner(await historyRoot(flags), async (runner) => {
    const { id } = byPrefix(await runsStartingWith(runner.calls, prefix), prefix, "run");
    const run = await runner.calls.run(id);
    if (!run) throw new Refusal(`Run ${shortId({ id })} is no longer in the history.`);
    await work(runner, run);
  });
}
