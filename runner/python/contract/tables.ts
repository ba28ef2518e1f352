/** The calls that write a copy of a value into a folder. */
import * as z from "zod/mini";
import { NamedColumn } from "../../../common/model/table-copy.ts";
import { asset, call, text, texts } from "./call.ts";

/** `cells` and `size`, in bytes, are the limits. */
const destination = z.object({ asset, folder: text, cells: z.number(), size: z.number() });

/** The folder now has `table.parquet` or `table.csv`, and for a small plain value `value.txt`. */
const Written = z.object({
  columns: z.array(NamedColumn),
  /** DuckDB's type for each column of `table.csv`. Each of its rows has a dummy field first. */
  csvTypes: z.optional(z.array(z.string().check(z.regex(/^[A-Z_]+(\(\d+,\d+\))?$/)))),
  isPlain: z.optional(z.boolean()),
  /** The last column is not data, but labels the rows. */
  hasLabels: z.optional(z.boolean()),
});
export type Written = z.infer<typeof Written>;

export const valueCalls = {
  /** A module of the user's that was saved after `since` is refused, where loading would import it. */
  copyValue: call(
    {
      destination,
      partition: z.optional(text),
      run: z.optional(text),
      path: z.optional(text),
      since: z.optional(z.number()),
    },
    z.extend(Written, {
      source: text,
      /** The value is the same for as long as these files are. With none, that cannot be told. */
      origins: texts,
      hasAllPartitions: z.optional(z.boolean()),
    }),
  ),
};

export const fileCalls = {
  copyJsonFile: call({ path: text, destination }, Written),
  /** The schema and name of each in a DuckDB file. Null if it cannot be read at once. */
  listTables: call({ database: text }, z.nullable(z.array(z.tuple([text, text])))),
};
