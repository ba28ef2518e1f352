/** The shape of each call's argument. Another release may be the caller, so types are not enough. */
import * as z from "zod/mini";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { BackfillSpec, type BackfillId } from "../../common/model/backfill.ts";
import { branded } from "../../common/model/brand.ts";
import type { PackedCodeKeys } from "../../common/model/code-key.ts";
import { CodeLocation } from "../../common/model/code-location.ts";
import { rowKinds, type ComparisonId } from "../../common/model/comparison.ts";
import { Refresh } from "../../common/model/component-state.ts";
import { JsonObject } from "../../common/model/json.ts";
import { Subject } from "../../common/model/partitions.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import { PartitionChoice, RunSpec, Selection, type RunId } from "../../common/model/run.ts";
import { Scenario } from "../../common/model/simulation.ts";
import { ProfileRequest, RowsRequest } from "../../common/model/table-view.ts";
import { Trigger } from "../../common/model/trigger.ts";
import { maxRowsPerPage } from "../../common/protocol/comparisons.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import { Debugging, Runtime, Site } from "../../common/protocol/runtime.ts";
import { describeMismatch } from "../mismatch.ts";

const text = z.optional(z.string());
const nothing = z.undefined();
const run = branded<RunId>();
const backfill = branded<BackfillId>();
const asset = branded<AssetKey>();
const limit = z.int().check(z.nonnegative());
const debug = z.optional(Debugging);
const requestedAt = z.optional(z.number());
const runtime = Runtime;
const trigger = Trigger;
const selection = Selection;
const texts = z.array(z.string());
const keysRequest = z.extend(Site, { set: z.string(), keys: texts });

const comparison = branded<ComparisonId>();
const keyedValue = z.object({ id: comparison, place: limit, key: texts });

const from = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["start", "failure"]) }),
  z.object({ kind: z.literal("step"), step: branded<StepKey>() }),
]);

const schemas: { [Name in keyof RunnerCalls]: z.ZodMiniType<ArgumentOf<Name>> } = {
  findInstance: Runtime.shape.env,
  openInstance: runtime,
  attend: nothing,

  warm: z.object({ runtime }),
  releasePython: nothing,
  load: Site,
  componentStates: z.extend(Site, { refresh: Refresh }),
  launch: z.object({ runtime, spec: RunSpec, debug, requestedAt }),
  launchOutdated: z.object({
    runtime,
    spec: RunSpec,
    dryRun: z.optional(z.boolean()),
    requestedAt,
  }),
  reexecute: z.object({ runtime, run, from, debug, requestedAt }),
  partitionKeys: z.extend(Site, { selection }),
  launchForm: z.extend(Site, { selection, partition: z.optional(PartitionChoice) }),
  retryOf: run,
  cancel: run,
  snapshot: CodeLocation,
  runs: z.object({ limit, before: z.optional(run) }),
  activeRuns: nothing,
  run,
  events: z.object({ run, after: z.number() }),
  assetStatuses: z.optional(z.object({ editor: text, dataOnly: z.optional(z.boolean()) })),
  draftKeys: z.object({
    editor: z.string(),
    location: CodeLocation,
    keys: z.custom<PackedCodeKeys>((keys) => keys instanceof Object),
  }),
  assetHistory: z.object({ asset, partition: text }),

  preview: z.extend(Site, { asset, partition: text, rows: z.optional(limit) }),
  tableRows: RowsRequest,
  tableProfile: ProfileRequest,

  keepValues: z.object({ runtime, spec: RunSpec, only: z.optional(z.array(asset)) }),
  compareAfter: z.object({ id: comparison, run, key: z.optional(texts) }),
  dropValues: comparison,
  comparison: z.object({ id: z.optional(comparison) }),
  compareByKey: keyedValue,
  differingRows: z.extend(keyedValue, {
    kind: z.enum(rowKinds),
    offset: limit,
    limit: limit.check(z.lte(maxRowsPerPage)),
  }),
  columnShifts: keyedValue,

  dynamicSets: z.extend(Site, { selection: z.optional(selection) }),
  addPartitions: keysRequest,
  previewDeletion: keysRequest,
  deletePartitions: keysRequest,
  keysOfAsset: z.extend(Site, { asset }),
  reportMaterialization: z.extend(Site, {
    asset,
    partitions: z.optional(texts),
    range: z.optional(z.object({ from: z.string(), to: z.string() })),
    metadata: z.optional(JsonObject),
  }),
  previewWipe: z.extend(Site, { assets: z.union([texts, z.literal("all")]) }),
  wipeAssets: z.object({ runtime, assets: z.array(asset) }),

  refreshPartitions: z.extend(Site, { selection: z.optional(selection) }),
  previewBackfill: z.object({ runtime, spec: BackfillSpec }),
  startBackfill: z.object({ runtime, spec: BackfillSpec }),
  resumeBackfill: z.object({ runtime, id: backfill }),
  cancelBackfill: backfill,
  matrix: z.object({
    location: CodeLocation,
    selection: z.optional(selection),
    backfill: z.optional(backfill),
    editor: text,
  }),
  cellHistory: z.object({ subject: Subject, partition: z.string() }),
  backfills: z.object({ limit }),
  backfill,

  loadTriggers: Site,
  startTrigger: z.object({ runtime, trigger }),
  resumeTriggers: Site,
  testTick: z.object({ runtime, trigger, time: z.optional(z.number()), cursor: text }),
  setCursor: z.object({ runtime, trigger, cursor: text }),
  explain: z.object({ ...Site.shape, asset, partition: text }),
  outline: Site,
  pendingWork: nothing,
  simulate: z.object({ ...Site.shape, scenario: Scenario }),
  stopTrigger: trigger,
  discardRequests: trigger,
  settleMissed: z.object({ trigger, run: z.enum(["latest", "all", "none"]) }),
  triggers: nothing,
  ticks: z.object({ trigger, limit }),

  takeRun: z.object({ runtime, locations: z.array(CodeLocation), queue: z.string() }),
  resumeWebhooks: z.object({ runtime }),
};

const aboutNoInstance = ["findInstance", "openInstance", "releasePython"];

type ArgumentOf<Name extends keyof RunnerCalls> = Parameters<RunnerCalls[Name]>[0];

export function validateCall(name: keyof RunnerCalls, argument: unknown, instance: unknown): void {
  const { error } = schemas[name].safeParse(argument);
  const isNamed = typeof instance === "string" || aboutNoInstance.includes(name);
  const fault = error ? describeMismatch(error) : !isNamed && "it names no Dagster instance";
  if (fault)
    throw new ProblemError({
      kind: "runner-failed",
      cause: `the call ${name} is malformed: ${fault}.`,
    });
}
