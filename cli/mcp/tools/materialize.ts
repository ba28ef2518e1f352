/** The one tool that runs steps. */
import * as z from "zod";
import { keepForComparison } from "../../../app/compare/launch.ts";
import { readReport, reportAsJson, uncomparedAsJson } from "../../../app/compare/report.ts";
import type { Session } from "../../../app/connection/session.ts";
import { planReport } from "../../../app/runs/outdated.ts";
import { startRun, type Started } from "../../../app/runs/start.ts";
import { valueName } from "../../../common/model/comparison-words.ts";
import type { ComparisonId } from "../../../common/model/comparison.ts";
import type { JsonObject } from "../../../common/model/json.ts";
import type { RunSpec, Selection } from "../../../common/model/run.ts";
import { valueOf } from "../../../common/protocol/problem-error.ts";
import { Refusal } from "../../exit.ts";
import type { Served } from "../served.ts";
import { flag, locationArgument, selectionSyntax, text, tool } from "../tool.ts";
import { followToReport, withRunFirst } from "./follow.ts";

const input = {
  selection: text(selectionSyntax).optional(),
  job: text("A job's name, in place of `selection`").optional(),
  partition: text(
    "A partition's key, or `latest`. Needed if the assets are partitioned",
  ).optional(),
  outdated: flag(
    "Build only the selected assets that are missing or outdated, and those whose inputs then change. Without it, all of them are built",
  ),
  dry_run: flag("With `outdated`: give the plan, and build nothing"),
  compare: flag(
    "Keep the old data, and give in `comparison` the rows and columns that the run added, removed and changed",
  ),
  key: z
    .array(z.string())
    .describe("With `compare`: the columns that identify a row, if the guess is wrong. [] for none")
    .optional(),
  rows: z
    .int()
    .min(0)
    .max(1_000)
    .describe("With `compare`: how many examples of changed, added and removed rows")
    .default(5),
  missing_upstream: flag("Also build the upstream assets that were never built"),
  config: z
    .record(z.string(), z.unknown())
    .describe('Run config: {"ops": {"orders": {"config": {"limit": 10}}}}')
    .optional(),
  config_files: z
    .array(text("A YAML file, relative to the project"))
    .describe("Run config from files, which `config` overrides")
    .optional(),
  location: locationArgument,
};
type Input = z.infer<z.ZodObject<typeof input>>;

export const materialize = tool({
  name: "materialize",
  title: "Materialize assets",
  description:
    "Builds the selected assets, or executes a job, and waits for the end. After an edit of `orders`, give the selection `orders*` with `outdated` and `compare`. Read `state`, then `causes` if it failed, `failedChecks`, `comparison` and `notCompared`. Canceling the call cancels the run.",
  effect: "writes",
  input,
  async answer(given, call) {
    const { served, signal, report } = call;
    const { outdated, dry_run: dryRun } = given;
    const spec = await specOf(served, given);
    served.secrets.learnFields(spec.config);
    return served.withPython(spec.location, report, async (session, { runtime }) => {
      const request = { runtime, spec, requestedAt: Date.now() };
      const kept =
        given.compare && !dryRun
          ? valueOf(
              await keepForComparison(session.calls, { runtime, spec, outdated, key: given.key }),
            )
          : undefined;
      let started: Started = {};
      try {
        refuseIfCanceled(signal);
        started = await startRun(session.calls, request, { outdated, dryRun });
      } finally {
        await kept?.compareAfter(started.run);
      }
      const { run, plan } = started;
      if (!run) return plan ? withRunFirst(planReport(plan)) : {};

      const { assets, ...outcome } = await followToReport(session, run, call);
      if (!kept || signal.aborted) return { ...outcome, assets };
      report("comparing");
      return { ...outcome, ...(await comparisonOf(session, kept.id, given.rows)), assets };
    });
  },
});

function refuseIfCanceled(signal: AbortSignal): void {
  if (signal.aborted) throw new Refusal("The call was canceled, and nothing ran.");
}

async function specOf(served: Served, given: Input): Promise<RunSpec> {
  const { selection: query, job, partition: key, missing_upstream: missingUpstream } = given;
  const name = query ?? job;
  if (name === undefined || (query !== undefined && job !== undefined))
    throw new Refusal('Give either `selection`, which is "*" for every asset, or `job`.');
  if (given.dry_run && !given.outdated) throw new Refusal("`dry_run` needs `outdated`.");
  if (given.key && !given.compare) throw new Refusal("`key` needs `compare`.");
  if (given.outdated && (missingUpstream === true || job !== undefined))
    throw new Refusal("`outdated` takes a `selection`. For all upstream of it, write `*orders`.");
  const selection: Selection =
    job === undefined ? { kind: "query", query: name, missingUpstream } : { kind: "job", name };
  return {
    location: await served.location(given.location, { kind: job ? "job" : "asset", name }),
    selection,
    partition: key === "latest" ? { kind: key } : key ? { kind: "key", key } : undefined,
    config: given.config as JsonObject | undefined,
    configFiles: given.config_files?.map((file) => configFile(served, file)),
  };
}

/** Dagster takes the name for a pattern, which could match a link out of the project. */
function configFile(served: Served, given: string): string {
  if (/[*?[]/.test(given)) throw new Refusal(`${given} is a pattern. Name each file.`);
  return served.pathOf(given);
}

async function comparisonOf({ calls }: Session, id: ComparisonId, rows: number): Promise<object> {
  const reports = await readReport(calls, valueOf(await calls.comparison({ id })), { rows });
  const comparisonNotices = reports.flatMap(({ value, notices }) => [
    ...(value.kind === "not-compared"
      ? [`${valueName(value)} was not compared. ${value.reason}`]
      : []),
    ...notices,
  ]);
  return {
    comparison: reportAsJson(reports),
    notCompared: uncomparedAsJson(reports),
    comparisonNotices,
  };
}
