/** Records that an asset was materialized, with no run. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { ReportRequest } from "../../common/protocol/corrections.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { Project } from "../project/project.ts";
import { correcting } from "./correcting.ts";

// An event takes some milliseconds to write, and a run that is ending may be waiting for the clerk.
const reportsPerCall = 25;

export function keysOfAsset(
  project: Project,
  { asset, runtime, location }: Site & { asset: AssetKey },
): Promise<string[]> {
  return correcting(project, runtime, () =>
    project.withDefinitions({ runtime, location }, (definitions) =>
      definitions.call("keysOfAsset", { asset }),
    ),
  );
}

export function reportMaterialization(project: Project, request: ReportRequest): Promise<string[]> {
  const { runtime, asset, metadata = {} } = request;
  return correcting(project, runtime, async (context) => {
    const chosen = choosePartitions(request, await keysOfAsset(project, request));
    await context.write(async (clerk) => {
      const left = [...chosen];
      do {
        const partitions = left.splice(0, reportsPerCall);
        await clerk.call("reportMaterializations", { asset, partitions, metadata });
      } while (left.length > 0);
    });
    return chosen;
  });
}

function choosePartitions(
  { asset: name, partitions = [], range }: ReportRequest,
  keys: string[],
): string[] {
  const given = [...partitions, ...(range ? [range.from, range.to] : [])];
  if (keys.length === 0) {
    if (given.length > 0) throw refusal("not-partitioned");
    return [];
  }
  const [first, last, known] = [keys[0] ?? "", keys.at(-1) ?? "", new Set(keys)];
  if (given.length === 0) throw refusal("report-needs-partition", { name, latest: last });
  const key = given.find((each) => !known.has(each));
  if (key !== undefined)
    throw refusal("unknown-range-end", { name, key, first, last }, { given: key, choices: keys });
  const ranged = range ? keys.slice(keys.indexOf(range.from), keys.indexOf(range.to) + 1) : [];
  if (range && ranged.length === 0)
    throw refusal("backwards-range", { first: range.from, last: range.to });
  return [...new Set([...partitions, ...ranged])];
}
