/** Answers the calls that correct the record by hand. */
import type { InstanceId } from "../../common/model/instance.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { CorrectionCalls } from "../../common/protocol/corrections.ts";
import {
  addPartitions,
  deletePartitions,
  dynamicSets,
  previewDeletion,
} from "../corrections/dynamic-partitions.ts";
import { keysOfAsset, reportMaterialization } from "../corrections/report.ts";
import { previewWipe, wipeAssets } from "../corrections/wipe.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";

export function correctionHandlers({
  project,
  tables,
}: Runner): Handlers<CorrectionCalls, InstanceId> {
  return {
    dynamicSets: (request) => outcomeOf(() => dynamicSets(project, request)),
    addPartitions: (request) => outcomeOf(() => addPartitions(project, request)),
    previewDeletion: (request) => outcomeOf(() => previewDeletion(project, request)),
    deletePartitions: (request) => outcomeOf(() => deletePartitions(project, request)),
    keysOfAsset: (request) => outcomeOf(() => keysOfAsset(project, request)),
    reportMaterialization: (request) => outcomeOf(() => reportMaterialization(project, request)),
    previewWipe: (request) => outcomeOf(() => previewWipe(project, request)),
    wipeAssets: (request) =>
      outcomeOf(async () => {
        const records = await wipeAssets(project, request);
        tables.forget((await project.openInstance(request.runtime)).id, request.assets);
        return records;
      }),
  };
}
