/** Which rows of the matrix a selection or a job stands for. */
import type { Selection } from "../../../common/model/run.ts";
import type { Layout } from "../../python/contract/partitions.ts";

/** The tag with which Dagster names a run's partition set. */
export const partitionSetTag = "dagster/partition_set";

/**
 * A job's results are kept under its partition set's name, since a pipeline of solids may have
 * several. The default is the name that Dagster gives to a job's only set.
 */
export function trackOf(job: string, partitionSet = `${job}_partition_set`): string {
  return partitionSet;
}

export function partitionedJob(
  { jobs }: Layout,
  selection: Extract<Selection, { kind: "job" }>,
): Layout["jobs"][number] | undefined {
  return jobs.find(
    ({ name, partitionSet }) =>
      name === selection.name && partitionSet === (selection.partitionSet ?? partitionSet),
  );
}
