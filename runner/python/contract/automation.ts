/** The worker's calls for schedules and sensors. All times are in milliseconds. */
import * as z from "zod/mini";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { branded } from "../../../common/model/brand.ts";
import { ConditionPart } from "../../../common/model/explanation.ts";
import { CheckKey } from "../../../common/model/graph.ts";
import { JsonObject } from "../../../common/model/json.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import { Trigger, type Timetable } from "../../../common/model/trigger.ts";
import type { PendingWork } from "../../../common/protocol/automation.ts";
import { call, nothing, objectOf, run, text, textMap, texts } from "./call.ts";

const times = z.array(z.number());

const TriggerFacts = z.object({
  /** The user's modules. An edit to any of them may change the timetable. */
  files: texts,
  timetable: z.optional(z.object({ cron: texts, timezone: z.string(), next: times })),
  /** A schedule's times after `since` and up to `until`: the latest `limit`, oldest first. */
  past: times,
  /** Absent for a sensor that only Dagster's daemon can evaluate. */
  intervalSeconds: z.optional(z.number()),
  forConditions: z.optional(z.boolean()),
  /** What a Dagster daemon on the same instance has done with this trigger. */
  daemon: z.object({
    /** It is alive, and has the trigger turned on. */
    active: z.boolean(),
    /** The times of its latest ticks. */
    ticks: times,
    cursor: z.optional(z.string()),
  }),
});
export type TriggerFacts = z.infer<typeof TriggerFacts>;

export const Evaluation = z.object({
  requests: z.array(
    z.object({
      selection: z.object({
        kind: z.literal("job"),
        repository: z.string(),
        name: z.string(),
        ops: z.optional(texts),
        mode: z.optional(z.string()),
        partitionSet: z.optional(z.string()),
        assets: z.optional(z.array(branded<AssetKey>())),
        checks: z.optional(z.array(CheckKey)),
      }),
      partition: z.optional(z.string()),
      cells: z.optional(z.array(z.object({ asset: branded<AssetKey>(), partitions: texts }))),
      config: JsonObject,
      tags: z.record(z.string(), z.string()),
      runKey: z.optional(z.string()),
    }),
  ),
  effects: texts,
  skipReason: z.optional(z.string()),
  cursor: z.optional(z.string()),
  /** For `handOver`, once the requests are stored. Absent if the daemon needs no new cursor. */
  handover: z.optional(z.string()),
  /** A run-status sensor that fails gives a cursor too, so that no alert is sent twice. */
  error: z.optional(PythonError),
});

/** What a sensor's context tells it about the past. */
export interface SensorMemory {
  cursor?: string;
  lastRunKey?: string;
  tickedAt?: number;
  startedAt?: number;
}

/** All that an evaluation of conditions needs besides the instance. */
export const moment = {
  time: z.number(),
  cursor: z.optional(z.string()),
  pending: z.array(objectOf<PendingWork>()),
  neighbours: texts,
};

const named = { kind: Trigger.shape.kind, name: text };

export const triggerCalls = {
  /** With `timetable`, a schedule's times are those that it would have had under that. */
  describeTrigger: call(
    {
      ...named,
      since: z.number(),
      until: z.number(),
      limit: z.number(),
      timetable: z.optional(objectOf<Timetable>()),
    },
    TriggerFacts,
  ),
  /** Evaluates the function. Unless `test` is set, it also records partitions and asset events. */
  tick: call(
    {
      ...named,
      location: text,
      time: z.optional(z.number()),
      memory: objectOf<SensorMemory>(),
      test: z.boolean(),
    },
    Evaluation,
  ),
  tickConditions: call({ name: text, location: text, ...moment }, Evaluation),
  outline: call({}, z.object({ assets: z.string(), files: texts })),
  conditionSensor: call({ asset: text }, z.string()),
  /** With partitions and no `partition`, `latest` is about the last one alone. */
  explainCondition: call(
    { asset: text, partition: z.optional(text), ...moment },
    z.union([
      z.object({
        tree: ConditionPart,
        latest: z.optional(z.object({ partition: z.string(), tree: ConditionPart })),
      }),
      z.object({ error: PythonError }),
    ]),
  ),
};

/** These need none of the user's code. */
export const daemonCalls = {
  /** Gives a cursor to the instance's daemon. */
  handOver: call({ handover: text }, nothing),
  /** For each set of tags, a run that has them all. */
  findRuns: call({ tags: z.array(textMap) }, z.array(z.nullable(run))),
};
