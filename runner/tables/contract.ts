/** The contract between the runner and the process that holds DuckDB. */
import type {
  ColumnShift,
  DifferingRow,
  RowKind,
  TableDifference,
} from "../../common/model/comparison.ts";
import type { NamedColumn, TableCopy } from "../../common/model/table-copy.ts";
import type {
  ColumnProfile,
  ProfileRequest,
  Rows,
  RowsRequest,
} from "../../common/model/table-view.ts";

/** What has been put into a new copy's folder. */
export type Delivery =
  /** `table.parquet`, or with `csvTypes` `table.csv`. */
  | { kind: "worker"; columns: NamedColumn[]; csvTypes?: string[] }
  /** The user's own file, as `source`. */
  | { kind: "parquet" | "csv" }
  /** The user's folder of Parquet files, as `source`. */
  | { kind: "parquet-folder" };

export type Shape = Pick<TableCopy, "columns" | "rows">;
export type WithCopy<Request> = Omit<Request, "copy"> & { copy: TableCopy };

/** Where that process puts what does not fit into its memory. */
export const spillFolder = (pid: number): string => `spill-${pid}`;

/** A first build has no `before`. With no `key`, one is guessed. */
export interface CopyPair {
  before?: TableCopy;
  after: TableCopy;
  key?: string[];
}

export interface ComparingCalls {
  difference(pair: CopyPair): Promise<TableDifference>;
  differingRows(
    request: CopyPair & { kind: RowKind; offset: number; limit: number },
  ): Promise<DifferingRow[]>;
  columnShifts(pair: CopyPair): Promise<ColumnShift[]>;
}

export interface EngineCalls extends ComparingCalls {
  /** Leaves the folder with `table.parquet`, which every other call reads. */
  adopt(request: { id: string; source: string; asset: string } & Delivery): Promise<Shape>;
  rows(request: WithCopy<RowsRequest>): Promise<Rows>;
  profile(request: WithCopy<ProfileRequest>): Promise<ColumnProfile>;
}
