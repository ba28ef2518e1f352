/** What is asked of a copy: rows in some order, and a summary of each column. */
import * as z from "zod/mini";
import { CopyId, type Cell } from "./table-copy.ts";
import { maxRowsInPage } from "./table-page.ts";

const count = z.int().check(z.nonnegative());

export const Sort = z.object({ column: count, descending: z.boolean() });
export type Sort = z.infer<typeof Sort>;

export const Filter = z.object({
  /** With none, any column may pass the test. */
  column: z.optional(count),
  test: z.enum(["=", "!=", "<", "<=", ">", ">=", "contains", "lacks", "null", "not null"]),
  value: z.string(),
});
export type Filter = z.infer<typeof Filter>;

export const RowsRequest = z.object({
  copy: CopyId,
  sort: z.optional(z.array(Sort)),
  /** A row must pass them all. */
  filters: z.optional(z.array(Filter)),
  offset: count,
  limit: count.check(z.lte(maxRowsInPage)),
  /** All of them, if it is absent. */
  columns: z.optional(z.array(count)),
  /** Longer cells are cut to this many characters, and end in "…". */
  cellLength: z.optional(count),
});
export type RowsRequest = z.infer<typeof RowsRequest>;

export interface Rows {
  /** Of all that pass the filters. */
  total: number;
  rows: Cell[][];
  /** Each row's place in the whole table, from 0. */
  positions: number[];
  /** What to show beside each row: its label if the copy has them, or else its place from 1. */
  labels: string[];
}

export const ProfileRequest = z.object({
  copy: CopyId,
  column: count,
  filters: z.optional(z.array(Filter)),
});
export type ProfileRequest = z.infer<typeof ProfileRequest>;

/** One value, or with `to` the range from its least value to its greatest. */
export interface Bar {
  from: string;
  to?: string;
  /** `from` is only the start of a long value. */
  isCut?: boolean;
  count: number;
}

export interface ColumnProfile {
  rows: number;
  nulls: number;
  nans: number;
  /** Of the values that are not null or NaN, as are the least and the greatest. */
  distinct: number;
  min?: string;
  max?: string;
  mean?: number;
  /** Equal stretches from the least value to the greatest, or else the commonest values. */
  histogram: { kind: "ranges" | "values"; bars: Bar[] };
}
