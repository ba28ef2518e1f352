/** Turns a request into a backfill's plan and its preview, or into a refusal. Nothing is recorded here. */
import { availableParallelism } from "node:os";
import type { BackfillPreview, BackfillSpec, StagePreview } from "../../common/model/backfill.ts";
import type { JsonObject } from "../../common/model/json.ts";
import { partitionTags, unfoldStates } from "../../common/model/partitions.ts";
import type { Selection } from "../../common/model/run.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { inFewWords } from "../few-words.ts";
import type { Instance } from "../project/instance.ts";
import type { Context, Project } from "../project/project.ts";
import { settleSelection } from "../project/settle-selection.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { Purpose } from "../python/supply.ts";
import { prepare, refuseUnknownOps } from "../runs/prepare.ts";
import type { PlanStep } from "../scheduler/plan.ts";
import { blindJudge, type Judge } from "../status/judge.ts";
import { assetsOf, type BackfillPlan } from "../store/backfill-plan.ts";
import type { History } from "../store/history.ts";
import { arrange } from "./arrange.ts";
import { choosePartitions, type Past } from "./choose.ts";
import { partsOf, rangesIn, type Loaded, type Part } from "./parts.ts";
import { basisOf } from "./range.ts";
import { runSpecOf } from "./run-spec.ts";

export interface Draft {
  instance: Instance;
  title: string;
  /** The request with its selection and its limit on runs settled. */
  spec: BackfillSpec;
  pinnedConfig?: JsonObject;
  plan: BackfillPlan;
  preview: BackfillPreview;
}

// Each run has processes of its own, and holds the project's data in memory.
const maxDefaultParallel = 8;

export function draftBackfill(
  project: Project,
  runtime: Runtime,
  request: BackfillSpec,
  purpose: Purpose,
): Promise<Draft> {
  if (
    request.parallel !== undefined &&
    !(Number.isInteger(request.parallel) && request.parallel > 0)
  ) {
    throw refusal("invalid-parallel");
  }
  const tag = partitionTags.find((name) => name in (request.tags ?? {}));
  if (tag) throw refusal("backfill-partition-tag", { tag });
  return project.withDefinitions(
    { runtime, location: request.location },
    async (definitions, graph, context) => {
      const { history } = context;
      const selection = await settleSelection(definitions, request.selection);
      await context.catchUp.now(context.python);
      const location = history.catalogue.location(request.location);
      const loaded = location && { definitions, graph, location };
      const parts = loaded ? partsOf(loaded, selection) : [];
      if (!loaded || parts.every(({ set }) => set === undefined)) {
        throw refusal("nothing-to-backfill");
      }
      if (parts.every(({ set, keys }) => set === undefined || keys.keys.length === 0)) {
        const sets = parts.flatMap(({ set }) => loaded.location.layout.sets[set ?? ""] ?? []);
        const names = new Set(
          sets.flatMap((it) => (it.kind === "dynamic" ? (it.dynamic?.[0] ?? []) : [])),
        );
        if (names.size > 0) throw refusal("no-dynamic-partitions", { names: [...names] });
      }

      const given = await configInFiles(definitions, request);
      if (selection.kind === "assets") {
        await refuseUnknownOps(definitions, selection, {
          config: given ?? request.config ?? {},
          steps: [],
        });
      }
      // Only a choice by state depends on what is outdated, and others need not wait for the analyser.
      const judge = request.only ? await project.provenance.judge(history) : blindJudge(history);
      const past = pastOf(history, judge);
      const choice = await choosePartitions(parts, request, past, basisOf(loaded, request));
      const plan = await arrange(parts, choice.keys);
      const parallel = request.parallel ?? (await defaultParallel(context));
      const spec = { ...request, selection, parallel, among: undefined };
      const stages: StagePreview[] = [];
      for (const stage of plan.stages.keys())
        stages.push(await previewStage(loaded, { spec, plan, parts }, stage));

      const notices = [
        ...choice.notices,
        ...unbuildable(selection, parts),
        ...busyNotices(choice.keys, past),
      ];
      const names =
        selection.kind === "job" ? [selection.name ?? ""] : parts.flatMap(({ assets }) => assets);
      return {
        instance: context,
        title: inFewWords(names),
        spec,
        pinnedConfig: given,
        plan,
        preview: { stages, parallel, notices },
      };
    },
    purpose,
  );
}

/** Undefined with no files, since nothing can then change under the backfill. */
export async function configInFiles(
  definitions: LoadedDefinitions,
  { config, configFiles: files }: BackfillSpec,
): Promise<JsonObject | undefined> {
  return files?.length ? definitions.call("readConfig", { config, files }) : undefined;
}

export async function defaultParallel({ python }: Context): Promise<number> {
  const limit = await (await python.clerk.get()).call("runLimit", {});
  return Math.min(availableParallelism(), maxDefaultParallel, limit ?? Infinity);
}

export function pastOf({ cells }: History, judge: Judge): Past {
  return {
    statesOf: ({ subjects, keys }) =>
      subjects.map((subject) => unfoldStates(judge.stretches(subject, keys))),
    blockedIn: ({ subjects }) =>
      new Set(subjects.flatMap((subject) => [...cells.blocked(subject)])),
  };
}

function unbuildable(selection: Selection, parts: Part[]): string[] {
  const built = new Set(parts.flatMap(({ assets }) => assets));
  const others = selection.kind === "assets" ? selection.keys.filter((key) => !built.has(key)) : [];
  return others.map((key) => `${key} will not run: it is observed, and not built.`);
}

/** One run of the stage is planned in full, so that bad config is refused before anything starts. */
async function previewStage(
  { definitions }: Loaded,
  { spec, plan, parts }: Pick<Draft, "spec" | "plan"> & { parts: Part[] },
  stage: number,
): Promise<StagePreview> {
  const runs = plan.runs.filter((run) => run.stage === stage);
  const { assets = [], sequential = false } = plan.stages[stage] ?? {};
  const part = parts.find((each) => each.assets[0] === assets[0]);
  const sample = runSpecOf(spec, assets, runs[0]?.partitions ?? []);
  const { steps } = (await prepare(definitions, sample)).plan;

  const chosen = new Set(runs.flatMap(({ partitions }) => partitions));
  const stepsOf = (run: (typeof runs)[number]): number =>
    run.assets ? steps.filter((step) => isFor(step, assetsOf(plan, run))).length : steps.length;
  return {
    title: assets.length > 0 ? inFewWords(assets) : (part?.name ?? ""),
    assets,
    ranges: part ? rangesIn(part, (key) => chosen.has(key)) : [],
    partitions: chosen.size,
    runs: runs.length,
    steps: runs.reduce((sum, run) => sum + stepsOf(run), 0),
    sequential,
  };
}

function isFor({ assets, checks }: PlanStep, wanted: string[]): boolean {
  const concerned = [...assets, ...checks.map(({ asset }) => asset)];
  return concerned.length === 0 || concerned.some((asset) => wanted.includes(asset));
}

function busyNotices(chosen: Map<Part, string[]>, past: Past): string[] {
  const busy = [...chosen].filter(([part, keys]) =>
    past
      .statesOf(part)
      .some((states) =>
        keys.some((key) =>
          ["queued", "running"].includes(states[part.keys.indexOf(key) ?? -1] ?? ""),
        ),
      ),
  );
  if (busy.length === 0) return [];
  const names = inFewWords(busy.map(([{ name }]) => name));
  return [
    `Some of these partitions of ${names} are queued or running already, and will run again.`,
  ];
}
