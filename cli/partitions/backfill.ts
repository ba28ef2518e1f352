/** The work of `daglens backfill`. */
import type { Session } from "../../app/connection/session.ts";
import { withSavedConfig } from "../../app/launch/saved-config.ts";
import {
  describeProgress,
  type BackfillPreview,
  type BackfillSpec,
  type BackfillSummary,
  type GapState,
} from "../../common/model/backfill.ts";
import { describeRanges } from "../../common/model/key-ranges.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { Refusal } from "../exit.ts";
import { byPrefix } from "../flags/id.ts";
import { launchOptions, savedConfigOf, type LaunchFlags } from "../flags/launch.ts";
import type { ChoiceFlags, PythonFlags } from "../flags/project.ts";
import { selectionOf, type SelectionFlags } from "../flags/selection.ts";
import { historyRoot, oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { localTime, printJson, printReport } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import { showBackfillToEnd } from "./follow.ts";

interface StartFlags
  extends
    SelectionFlags,
    Pick<LaunchFlags, "config" | "configJson" | "savedConfig" | "lastConfig" | "tags"> {
  from?: string;
  to?: string;
  all?: boolean;
  only?: GapState[];
  parallel?: number;
  dryRun?: boolean;
}

const listed = 50;

export async function startBackfill(assets: string[], flags: StartFlags): Promise<void> {
  const { from, to, only, parallel, json } = flags;
  const selection = selectionOf(assets, flags);
  if (!selection) throw new Refusal("Name the assets to backfill, or a job with --job.");
  if ((from ?? to ?? only ?? flags.all) === undefined) {
    const what = assets.length > 0 ? ` for ${assets.join(" ")}` : "";
    throw new Refusal(`Say which partitions to run${what}, with --from and --to, --only or --all.`);
  }
  const { partition, ...options } = launchOptions(flags);
  const location = await oneLocation(flags, selection);
  const wanted: BackfillSpec = { ...options, location, selection, from, to, only, parallel };
  const spec = await withSavedConfig(wanted, savedConfigOf(flags));
  const request = { runtime: await runtimeFor(location, flags), spec };

  await withRunner(location.root, async (runner) => {
    const preview = valueOf(await runner.calls.previewBackfill(request));
    const runs = !flags.dryRun && preview.stages.length > 0;
    if (!json) console.log(describePreview(preview));
    else if (!runs) printJson(preview);
    if (runs)
      await showBackfillToEnd(runner, flags, async () =>
        valueOf(await runner.calls.startBackfill(request)),
      );
  });
}

export async function listBackfills(flags: ChoiceFlags & { json?: boolean }): Promise<void> {
  const all = await withRunner(await historyRoot(flags), ({ calls }) =>
    calls.backfills({ limit: listed }),
  );
  if (flags.json) return printJson(all);
  if (all.length === 0) return console.log("No backfills yet. Start one with `daglens backfill`.");
  const rows = all.map((backfill) => [
    backfill.id,
    localTime(backfill.startedAt),
    backfill.title,
    backfill.state,
    describeProgress(backfill),
  ]);
  console.log(formatTable(["BACKFILL", "STARTED", "WHAT", "STATE", "PROGRESS"], rows));
}

export function cancelBackfill(
  prefix: string | undefined,
  flags: ChoiceFlags & { json?: boolean },
): Promise<void> {
  return withBackfill(prefix, flags, async ({ calls }, found) => {
    await calls.cancelBackfill(found.id);
    const ended = (await calls.backfill(found.id)) ?? found;
    printReport(flags, ended, `Backfill ${ended.id} ${ended.state}: ${describeProgress(ended)}`);
  });
}

export function resumeBackfill(
  prefix: string | undefined,
  flags: ChoiceFlags & PythonFlags & { json?: boolean },
): Promise<void> {
  return withBackfill(prefix, flags, async (runner, { id, spec }) => {
    const request = { runtime: await runtimeFor(spec.location, flags), id };
    return showBackfillToEnd(runner, flags, async () =>
      valueOf(await runner.calls.resumeBackfill(request)),
    );
  });
}

function describePreview({ stages, parallel, notices }: BackfillPreview): string {
  const notes = notices.map((notice) => `Note: ${notice}`);
  if (stages.length === 0) return ["No partition in that range needs a run.", ...notes].join("\n");
  const rows = stages.map(({ title, ranges, runs, steps, sequential }) => [
    title,
    ranges.length > 0
      ? describeRanges(ranges, 10) + (sequential ? ", one after another" : "")
      : "once",
    String(runs),
    String(steps),
  ]);
  const table = formatTable(["WHAT", "PARTITIONS", "RUNS", "STEPS"], rows);
  return [table, `At most ${parallel} at a time.`, ...notes].join("\n");
}

async function withBackfill(
  prefix: string | undefined,
  flags: ChoiceFlags,
  work: (runner: Session, backfill: BackfillSummary) => Promise<void>,
): Promise<void> {
  await withRunner(await historyRoot(flags), async (runner) => {
    const all = await runner.calls.backfills({ limit: prefix ? 10_000 : 1 });
    await work(runner, byPrefix(all, prefix, "backfill"));
  });
}
