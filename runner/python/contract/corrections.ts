/** What the worker does when a person corrects the record. */
import * as z from "zod/mini";
import type { JsonObject } from "../../../common/model/json.ts";
import { Selection } from "../../../common/model/run.ts";
import { asset, call, nothing, objectOf, text, texts } from "./call.ts";

const DynamicSet = z.object({
  name: text,
  keys: texts,
  assets: z.array(asset),
  jobs: texts,
  isDimension: z.boolean(),
});

/** These need the user's code, and change nothing. */
export const correctionQuestions = {
  dynamicSets: call({ selection: z.optional(Selection) }, z.array(DynamicSet)),
  /** Empty for an asset that is not partitioned. One that has no keys yet is refused. */
  keysOfAsset: call({ asset }, texts),
  /** Unlike `selectAssets`, this keeps the external ones. */
  matchAssets: call({ clauses: texts }, z.array(asset)),
};

export const correctionCalls = {
  addPartitions: call({ name: text, keys: texts }, nothing),
  deletePartitions: call({ name: text, keys: texts }, nothing),
  /** One for each partition, or one with none. */
  reportMaterializations: call(
    { asset, partitions: texts, metadata: objectOf<JsonObject>() },
    nothing,
  ),
  recordedAssets: call({}, z.array(asset)),
  wipeAsset: call({ asset }, nothing),
};
