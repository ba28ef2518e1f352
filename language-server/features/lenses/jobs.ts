/** The lenses of jobs, ops, schedules and sensors. */
import { counted } from "../../../common/model/counted.ts";
import { describeJobSize } from "../../../common/model/graph.ts";
import { describeCron } from "../../../common/model/cron.ts";
import type { Schedule } from "../../../common/model/graph.ts";
import type { RunSpec } from "../../../common/model/run.ts";
import { jobNameOf } from "../../analysis/dagster/automation.ts";
import type { Definition, Instigator } from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import type { ResolvedJob } from "../../analysis/dagster/repository.ts";
import { wiringOf } from "../../analysis/dagster/wiring.ts";
import { scheduleOf } from "../../analysis/graph.ts";
import { coverage } from "./conditions.ts";
import { action, label, startingLabel, title, type Action, type LensContext } from "./lens.ts";
import { pipelineActions, runAlone, usualMode } from "./pipelines.ts";
import { triggerActions } from "./triggers.ts";

// A factory's jobs, or the jobs that share an op, would not fit on one line.
const maxJobsInRow = 3;

const runOf = ({ analysis, location }: LensContext, name: string, ops?: string[]): RunSpec => ({
  location,
  selection: { kind: "job", name, ops, mode: modeOf(analysis.repository.jobs, name) },
});

function modeOf(jobs: ResolvedJob[], name: string): string | undefined {
  const job = jobs.find(({ definition }) => definition.name === name)?.definition;
  return job?.kind === "job" ? usualMode(job) : undefined;
}

export function jobActions(context: LensContext, jobs: ResolvedJob[]): Action[] {
  const names = jobs.flatMap(({ definition }) => definition.name ?? []);
  const [[job], [name]] = [jobs, names];
  if (!job || name === undefined) return [];
  if (names.length > 1) return runEach(context, names);
  const run = runOf(context, name);
  const partitioned = ({ assetsByKey } = context.analysis.repository): boolean =>
    !!job.definition.partitions ||
    !!job.partitionSets?.length ||
    !!job.assets?.some((key) => assetsByKey.get(key)?.[0]?.spec.partitions);
  const pipeline = job.definition.kind === "job" ? job.definition.pipeline : undefined;
  const starting = startingLabel(
    context,
    (chosen) => chosen.kind === "job" && chosen.name === name,
  );
  // A partition set brings its own mode.
  const partitionRun: RunSpec = { ...run, selection: { kind: "job", name } };
  return [
    ...(pipeline
      ? pipelineActions(context, name, pipeline)
      : [action(title("Run job", "play"), "daglens.launch", run)]),
    ...(partitioned()
      ? [
          action("Other partition…", "daglens.launchPartition", partitionRun),
          action("Partitions", "daglens.showPartitions", partitionRun),
        ]
      : []),
    action("With config…", "daglens.launchForm", run),
    action("Debug", "daglens.debug", run),
    action(sizeOf(context, job) ?? "Graph", "daglens.showJob", {
      location: context.location,
      job: name,
    }),
    ...(starting ? [starting] : []),
  ];
}

/** What source leaves unsure, a load may have settled. */
function sizeOf(
  { analysis }: LensContext,
  { definition, assets = [], isUnsure }: ResolvedJob,
): string | undefined {
  const merged = isUnsure
    ? analysis.graph.jobs.find(({ name }) => name === definition.name)
    : undefined;
  if (merged?.kind === "assets") return describeJobSize(merged);
  return assets.length > 0 ? describeJobSize({ assets }) : undefined;
}

function runEach(context: LensContext, names: string[]): Action[] {
  const shown = names
    .slice(0, maxJobsInRow)
    .map((name) => action(title(`Run ${name}`, "play"), "daglens.launch", runOf(context, name)));
  return names.length > maxJobsInRow
    ? [...shown, label(`and ${names.length - maxJobsInRow} more`)]
    : shown;
}

/** An op runs within a job, together with the ops that feed it. */
export function opActions(context: LensContext, file: string): Map<Definition, Action[]> {
  const uses = new Map<Definition, Map<string, string[]>>();
  for (const { definition: job } of context.analysis.repository.jobs) {
    if (job.kind !== "job" || job.name === undefined) continue;
    for (const { name, node } of wiringOf(job.graph).ops) {
      const op = node.definition;
      if (op.at.source.file !== file) continue;
      const jobs = uses.get(op) ?? new Map<string, string[]>();
      // Dagster's `*` reaches only the top level of a job, so a nested op runs with its whole graph.
      uses.set(
        op,
        jobs.set(job.name, [
          ...new Set([...(jobs.get(job.name) ?? []), `*${name.replace(/\..*/, "")}`]),
        ]),
      );
    }
  }
  return new Map(
    [...uses].map(([op, jobs]) => {
      const runs = [...jobs]
        .slice(0, maxJobsInRow)
        .map(([job, ops]) => ({ job, run: runOf(context, job, ops) }));
      const launches = runs.map(({ job, run }) =>
        action(title(`Run ${job} up to here`, "play"), "daglens.launch", run),
      );
      const [first] = runs;
      const rest = first
        ? [
            ...(op.kind === "op" && usesSolidsApi(op)
              ? runAlone(context, op, modeOf(context.analysis.repository.jobs, first.job))
              : []),
            action("Debug", "daglens.debug", first.run),
            action("Graph", "daglens.showJob", { location: context.location, job: first.job }),
          ]
        : [];
      return [op, [...launches, ...rest]];
    }),
  );
}

export function instigatorActions(context: LensContext, instigators: Instigator[]): Action[] {
  const [first, other] = instigators;
  if (!first) return [];
  const jobs = [
    ...new Set(
      instigators.flatMap(({ targets }) => targets.flatMap((job) => jobNameOf(job) ?? [])),
    ),
  ];
  const { kind, name } = first;
  const { location, statuses } = context;
  const schedule = kind === "schedule" ? scheduleOf({ ...first, name: "" }) : undefined;
  const when = schedule && describeSchedule(schedule);
  const words = other
    ? counted(instigators.length, first.kind)
    : (when ?? coverage(context, name) ?? (first.kind === "sensor" ? "Sensor" : "Schedule"));
  return [
    ...(other || name === undefined
      ? [action("Turn on or off…", "daglens.showAutomation", undefined)]
      : triggerActions(statuses.triggers, { location, kind, name }, schedule)),
    label(title(words, first.kind === "sensor" ? "radio-tower" : "watch")),
    ...runEach(context, jobs),
  ];
}

/** "At 06:00, only on Monday (UTC)". */
function describeSchedule({ cron, timezone = "UTC" }: Schedule): string | undefined {
  return cron.length === 0 ? undefined : `${describeCron(cron)} (${timezone})`;
}
