/** Reads Dagster's `ExecutionParams` as a request to run. */
import { assetKey } from "../../../common/model/asset-key.ts";
import { isMapping, parseExactly } from "../../../common/model/exact-numbers.ts";
import type { Json, JsonObject } from "../../../common/model/json.ts";
import type { PartitionChoice, RunSpec, Selection } from "../../../common/model/run.ts";
import { assetJob } from "./results.ts";

/** Dagster's name for the repository that a `Definitions` makes. */
export const defaultRepository = "__repository__";

export interface ExecutionParams {
  selector: {
    repositoryLocationName: string;
    repositoryName: string;
    jobName?: string | null;
    pipelineName?: string | null;
    solidSelection?: string[] | null;
    assetSelection?: { path: string[] }[] | null;
  };
  runConfigData?: Json;
  mode?: string | null;
  preset?: string | null;
  executionMetadata?: { tags?: { key: string; value: string }[] | null } | null;
}

export function specOf(params: ExecutionParams): Omit<RunSpec, "location"> {
  const given = params.executionMetadata?.tags ?? [];
  const tags = Object.fromEntries(given.map(({ key, value }) => [key, value]));
  const config = configOf(params.runConfigData ?? {});
  return { selection: selectionOf(params), partition: partitionOf(tags), config, tags };
}

function selectionOf({ selector, mode, preset }: ExecutionParams): Selection {
  const name = selector.jobName ?? selector.pipelineName ?? undefined;
  const assets = selector.assetSelection?.map(({ path }) => assetKey(path));
  if (name === assetJob && assets) return { kind: "assets", keys: assets };
  return {
    kind: "job",
    name,
    repository: selector.repositoryName === defaultRepository ? undefined : selector.repositoryName,
    ops: selector.solidSelection ?? undefined,
    assets,
    // The client sends this mode whether or not there is one.
    mode: mode === "default" ? undefined : (mode ?? undefined),
    preset: preset ?? undefined,
  };
}

function partitionOf(tags: Record<string, string>): PartitionChoice | undefined {
  const key = tags["dagster/partition"];
  if (key !== undefined) return { kind: "key", key };
  const [from, to] = ["start", "end"].map((end) => tags[`dagster/asset_partition_range_${end}`]);
  return from === undefined || to === undefined ? undefined : { kind: "range", from, to };
}

function configOf(data: Json): JsonObject {
  const config = typeof data === "string" ? parseExactly(data) : data;
  if (isMapping(config)) return config;
  throw new Error("runConfigData must be an object, or one written as JSON.");
}
