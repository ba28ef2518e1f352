/** The runner's calls about copies of data. */
import type { AssetKey } from "../model/asset-key.ts";
import type { Cell, TableCopy } from "../model/table-copy.ts";
import type { ColumnProfile, ProfileRequest, Rows, RowsRequest } from "../model/table-view.ts";
import type { Outcome } from "./problem.ts";
import type { Site } from "./runtime.ts";

export interface ValueRequest extends Site {
  asset: AssetKey;
  partition?: string;
}

export interface Preview {
  copy: TableCopy;
  /** The first ones, with long cells cut. */
  rows: Cell[][];
  labels: string[];
  /** As Python prints it, for a plain value that is not too long. */
  text?: string;
}

/** What a page may ask of the extension. */
export interface TablePageCalls {
  tableRows(request: RowsRequest & { root: string }): Promise<Outcome<Rows>>;
  tableProfile(request: ProfileRequest & { root: string }): Promise<Outcome<ColumnProfile>>;
  /** Puts it on the clipboard. */
  copyText(text: string): Promise<void>;
}

export interface TableCalls {
  /** Copies the asset's present value, which may import the user's code. */
  preview(request: ValueRequest & { rows?: number }): Promise<Outcome<Preview>>;
  // These read a copy, with no Python running.
  tableRows(request: RowsRequest): Promise<Outcome<Rows>>;
  tableProfile(request: ProfileRequest): Promise<Outcome<ColumnProfile>>;
}
