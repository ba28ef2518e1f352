/** The state of each row of a status report: an asset, a check, a job or an op. */
import { dataState } from "../../common/model/asset-state.ts";
import type { AssetStatus, CheckResult, PartitionState } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { hasData, type MatrixRow, type MatrixSection } from "../../common/model/partitions.ts";
import type { Selection } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import type { Site } from "../../common/protocol/runtime.ts";

export interface StatusRow extends MatrixRow {
  /** For an asset's own row. */
  status?: AssetStatus;
  /** For a check's row. */
  result?: CheckResult;
  /** For a row with no partitions. */
  state: PartitionState;
}

export type StatusSection = Omit<MatrixSection, "rows"> & { rows: StatusRow[] };

/** Imports the code, since partition keys come from Dagster. */
export async function readStatus(
  calls: RunnerCalls,
  site: Site,
  asked: Selection | undefined,
): Promise<StatusSection[]> {
  const selection = valueOf(await calls.refreshPartitions({ ...site, selection: asked }));
  return storedStatus(calls, site.location, selection);
}

/** As of the last load, and empty before one. No Python runs. */
export async function storedStatus(
  calls: RunnerCalls,
  location: CodeLocation,
  selection: Selection | undefined,
): Promise<StatusSection[]> {
  const [sections = [], statuses] = await Promise.all([
    calls.matrix({ location, selection }),
    calls.assetStatuses(),
  ]);
  const byKey = new Map(statuses.map((status) => [status.key, status]));
  return sections.map((section) => ({
    ...section,
    rows: section.rows.map((row) =>
      statusRow(row, "asset" in row.subject ? byKey.get(row.subject.asset) : undefined),
    ),
  }));
}

function statusRow(row: MatrixRow, status: AssetStatus | undefined): StatusRow {
  const { subject, stretches } = row;
  const cell = stretches[0]?.state ?? "missing";
  if ("check" in subject && subject.check !== undefined) {
    return {
      ...row,
      state: cell,
      result: status?.checks.find(({ name }) => name === subject.check),
    };
  }
  // The cell knows of queued backfills too, and only what has data has more to be said of it.
  const { state } = dataState({ execution: "materializable" }, status);
  const isRefined = hasData(cell) && state === "check-failed";
  return { ...row, status, state: isRefined ? state : cell };
}
