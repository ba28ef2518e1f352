/** The worker's calls for a simulation. All times are in milliseconds. */
import * as z from "zod/mini";
import { PythonError } from "../../../common/model/python-error.ts";
import type { Cells } from "../../../common/model/trigger.ts";
import { Evaluation, moment } from "./automation.ts";
import { asset, call, nothing, objectOf, text, textMap, texts } from "./call.ts";

const { time, cursor, pending, neighbours } = moment;
const failure = z.object({ error: PythonError });
const cells = z.array(objectOf<Cells>());

/** What may change how a sensor's conditions come out. */
const Survey = z.object({
  /** Ticks of their crons, and ends of their partitions' windows. In order. */
  times: z.array(z.number()),
  /** Those that they ask about, or whose checks they ask about. */
  assets: z.array(asset),
  /** Those whose freshness they ask about. */
  perishable: z.array(asset),
  /** One of them is not Dagster's own, so anything may. */
  isCustom: z.boolean(),
});
export type Survey = z.infer<typeof Survey>;

export const simulationCalls = {
  /**
   * Moves the worker for good onto a copy of the instance in `folder`, and onto a pretend clock.
   * It answers with what the instance's runs in progress have yet to build.
   */
  beginSimulation: call(
    { folder: text, time, neighbours },
    z.array(z.object({ asset, partitions: texts })),
  ),
  setPretendClock: call({ time }, nothing),
  /** The partition if it exists, or else the latest. None for an asset without partitions. */
  supposedPartitions: call({ asset: text, partition: z.optional(text) }, texts),
  /** It gives the first `limit` times. */
  surveyConditions: call(
    { name: text, time, cursor, until: time, limit: z.number() },
    z.union([Survey, failure]),
  ),
  /**
   * Two ticks have the same `digest` if each part of each condition came out the same. The
   * `deadline` is the next at which the freshness of one of `perishable` may change.
   */
  tickPretendConditions: call(
    { name: text, time, cursor, pending, perishable: texts },
    z.union([
      z.object({
        requests: Evaluation.shape.requests,
        cursor: text,
        digest: text,
        deadline: z.optional(time),
      }),
      failure,
    ]),
  ),
  /** `built` is in order, upstream first. The checks pass. What is `supposed` has new data. */
  recordPretendRun: call(
    { built: cells, unbuilt: cells, checks: cells, tags: textMap, supposed: z.boolean() },
    nothing,
  ),
};
