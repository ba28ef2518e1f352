/** The calls that compare assets' values before and after a run. */
import type { AssetKey } from "../model/asset-key.ts";
import type {
  ColumnShift,
  Comparison,
  ComparisonId,
  DifferingRow,
  RowKind,
  ValueComparison,
} from "../model/comparison.ts";
import type { RunId, RunSpec } from "../model/run.ts";
import type { Outcome } from "./problem.ts";
import type { Runtime } from "./runtime.ts";

export const maxRowsPerPage = 1_000;

/** `place` is that of the value among the comparison's. An empty `key` compares whole rows. */
export interface KeyedValue {
  id: ComparisonId;
  place: number;
  key: string[];
}

/** These read the copies, and start no Python. */
export interface ComparisonReads<Also = unknown> {
  /** Answers once it is made. With no id, it is the latest. */
  comparison(request: Also & { id?: ComparisonId }): Promise<Outcome<Comparison>>;
  compareByKey(request: Also & KeyedValue): Promise<Outcome<ValueComparison>>;
  differingRows(
    request: Also & KeyedValue & { kind: RowKind; offset: number; limit: number },
  ): Promise<Outcome<DifferingRow[]>>;
  columnShifts(request: Also & KeyedValue): Promise<Outcome<ColumnShift[]>>;
}

export interface ComparisonCalls extends ComparisonReads {
  /** Copies the present values of what `spec` selects, or of those among `only`. It runs nothing. */
  keepValues(request: {
    runtime: Runtime;
    spec: RunSpec;
    only?: AssetKey[];
  }): Promise<Outcome<ComparisonId>>;
  /**
   * Answers at once. When the run and its retries are over, each kept value that has been rebuilt
   * is compared. A table that lacks a column of `key` gets a guessed one.
   */
  compareAfter(request: { id: ComparisonId; run: RunId; key?: string[] }): Promise<void>;
  /** For a launch that was refused. */
  dropValues(id: ComparisonId): Promise<void>;
}

export type ComparisonPageCalls = ComparisonReads<{ root: string }>;

export interface ComparisonPage {
  kind: "comparison";
  root: string;
  id: ComparisonId;
  run: RunId;
}
