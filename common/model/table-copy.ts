/** A private copy of an asset's value, as a table. A copy never changes. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";

export const copyLimits = {
  cells: 500_000_000,
  /** In bytes, for one copy and for all of a project's. */
  size: 2e9,
  totalSize: 8e9,
  /** Counted from when it was last looked at. */
  ageHours: 24,
  /** For loading a value and writing it. */
  seconds: 180,
};

/** It names a folder, so nothing else may pass for one. */
export const CopyId = z.string().check(z.regex(/^[0-9a-f]{32}$/));

export const NamedColumn = z.object({
  /** May be empty, or equal to another's. Columns are therefore known by their position. */
  name: z.string(),
  /** As the user's library names it, such as `datetime64[ns, UTC]`. */
  type: z.string(),
  /** The time zone that its moments are shown in. */
  zone: z.optional(z.string()),
  /** It holds durations, which are stored as integers of this unit. */
  unit: z.optional(z.enum(["s", "ms", "us", "ns"])),
  /** It is a level of a pandas index. */
  isIndex: z.optional(z.boolean()),
});
export type NamedColumn = z.infer<typeof NamedColumn>;

export type ColumnKind = "number" | "time" | "duration" | "boolean" | "text" | "other";

export interface CopyColumn extends NamedColumn {
  kind: ColumnKind;
  /** DuckDB's type for it. A struct's holds the user's names, so it is never put into SQL. */
  stored: string;
}

export interface TableCopy {
  id: string;
  asset: AssetKey;
  /** The one that was asked for, or else the one that had been built last. */
  partition?: string;
  /** Where the rows came from: a file's path, a table, or the IO manager's name. */
  source: string;
  columns: CopyColumn[];
  rows: number;
  /** A Python value that is not a table or a list of records. It is laid out as one all the same. */
  isPlain: boolean;
  /** The rows have the numbers of a pandas index, which are shown but are not data. */
  hasLabels?: boolean;
  at: number;
}

/** Text, so that every digit of a number arrives. Only a null is not. */
export type Cell = string | null;
