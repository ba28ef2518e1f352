/** Shows a backfill as it goes, cancels it on Ctrl-C, and sets the exit code by its outcome. */
import colors from "picocolors";
import {
  describeProgress,
  describeTimeLeft,
  isActive,
  type BackfillId,
  type BackfillSummary,
} from "../../common/model/backfill.ts";
import { isOver, type RunSummary } from "../../common/model/run.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { exitCodes, Refusal } from "../exit.ts";
import { duration, outcome, shortId } from "../runs/lines.ts";
import { cancelOnInterrupt } from "../terminal/interrupt.ts";
import { printJson } from "../terminal/print.ts";

export async function followBackfill(
  runner: RunnerClient,
  { json }: { json?: boolean },
  start: () => Promise<BackfillId>,
): Promise<void> {
  const live = process.stdout.isTTY && !json ? (await import("log-update")).default : undefined;
  const follow = async (id: BackfillId): Promise<void> => {
    const told = new Set<string>();
    runner.on("onRunChanged", ({ summary }) => {
      if (json || summary.backfill !== id || !isOver(summary.state) || told.has(summary.id)) return;
      told.add(summary.id);
      live?.clear();
      console.log(runLine(summary));
    });
    const ended = await untilOver(runner, id, (backfill) => live?.(progressLine(backfill)));
    live?.clear();
    if (json) printJson(ended);
    else console.log(closingLines(ended).join("\n"));
    process.exitCode = ended.state === "succeeded" ? exitCodes.success : exitCodes.failure;
  };
  const cancel = (id: BackfillId): Promise<unknown> => runner.calls.cancelBackfill(id);
  await cancelOnInterrupt(start(), cancel, follow, console.error).finally(() => live?.done());
}

function untilOver(
  runner: RunnerClient,
  id: BackfillId,
  show: (backfill: BackfillSummary) => void,
): Promise<BackfillSummary> {
  return new Promise((resolve, reject) => {
    const hear = (backfill: BackfillSummary | undefined): void => {
      if (backfill?.id !== id) return;
      if (isActive(backfill)) show(backfill);
      else resolve(backfill);
    };
    runner.on("onBackfillChanged", hear);
    runner.calls.backfill(id).then(hear, reject);
    const advice = `The runner ended. Go on with \`daglens backfill resume ${id}\`.`;
    void runner.closed.then(() => reject(new Refusal(advice)));
  });
}

function runLine(run: RunSummary): string {
  const what = [run.title, run.partition].filter(Boolean).join(" ");
  return `${colors.dim(shortId(run))} ${what} ${outcome(run)} in ${duration(run)}`;
}

function progressLine(backfill: BackfillSummary): string {
  const left = backfill.millisecondsLeft;
  return describeProgress(backfill) + (left === undefined ? "" : `, ${describeTimeLeft(left)}`);
}

function closingLines(backfill: BackfillSummary): string[] {
  const { id, state, failures, interruption } = backfill;
  return [
    ...failures.map(({ partition, run, cause }) => {
      const log = run ? colors.dim(` (daglens runs show ${shortId({ id: run })})`) : "";
      return `${colors.red("✗")} ${[partition, cause].filter(Boolean).join(" ")}${log}`;
    }),
    ...(interruption ? [interruption] : []),
    `Backfill ${id} ${state}: ${describeProgress(backfill)}`,
    ...(state === "succeeded" ? [] : [`Run the rest with \`daglens backfill resume ${id}\`.`]),
  ];
}
