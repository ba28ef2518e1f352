/** Shows a backfill as it goes, cancels it on Ctrl-C, and sets the exit code by its outcome. */
import type { Session } from "../../app/connection/session.ts";
import { shortId } from "../../app/runs/find.ts";
import { followBackfill } from "../../app/runs/follow.ts";
import {
  describeProgress,
  describeTimeLeft,
  type BackfillId,
  type BackfillSummary,
} from "../../common/model/backfill.ts";
import { isOver, type RunSummary } from "../../common/model/run.ts";
import { exitCodes, Refusal } from "../exit.ts";
import { duration, outcome } from "../runs/lines.ts";
import { colors } from "../terminal/colors.ts";
import { cancelOnInterrupt } from "../terminal/interrupt.ts";
import { printJson } from "../terminal/print.ts";

export async function showBackfillToEnd(
  runner: Session,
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
    const ended = await followBackfill(runner, id, (backfill) => live?.(progressLine(backfill)));
    live?.clear();
    if (!ended)
      throw new Refusal(`The runner ended. Go on with \`daglens backfill resume ${id}\`.`);
    if (json) printJson(ended);
    else console.log(closingLines(ended).join("\n"));
    process.exitCode = ended.state === "succeeded" ? exitCodes.success : exitCodes.failure;
  };
  const cancel = (id: BackfillId): Promise<unknown> => runner.calls.cancelBackfill(id);
  await cancelOnInterrupt(start(), cancel, follow, console.error).finally(() => live?.done());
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
