/** The tool that looks at an asset's data. */
import * as z from "zod";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { TableCopy } from "../../../common/model/table-copy.ts";
import { Filter } from "../../../common/model/table-view.ts";
import { valueOf } from "../../../common/protocol/problem-error.ts";
import { Refusal } from "../../exit.ts";
import { assetArgument, locationArgument, partitionArgument, text, tool } from "../tool.ts";

const maxRows = 200;
const cellLength = 2_000;
const maxCells = 20_000;

const column = text("A column's name");

export const preview = tool({
  name: "preview",
  title: "Look at an asset's data",
  description:
    "Reads the value that an asset has now, as a table: its columns and types, the number of rows, and some rows, whose cells are text or null. It can filter, sort and profile, and builds nothing.",
  effect: "imports",
  input: {
    asset: assetArgument,
    partition: partitionArgument.describe("A partition's key. By default, the one built last"),
    columns: z.array(column).min(1).describe("Only these columns").optional(),
    where: z
      .array(
        z.strictObject({
          column,
          test: z.enum(Filter.shape.test.options),
          value: z.union([z.string(), z.number(), z.boolean()]).optional(),
        }),
      )
      .describe("Only the rows that pass all of these")
      .optional(),
    sort: column.describe("Sort by this column").optional(),
    descending: z.boolean().describe("Sort from the greatest down").default(false),
    limit: z.int().min(0).max(maxRows).describe("How many rows").default(20),
    offset: z.int().min(0).max(1e9).describe("How many rows to skip").default(0),
    profile: z
      .boolean()
      .describe("Also give each column's nulls, distinct count, least and greatest value")
      .optional(),
    location: locationArgument,
  },
  async answer(input, { served, report }) {
    const { asset, partition, offset, descending } = input;
    const location = await served.location(input.location, { kind: "asset", name: asset });
    return served.withPython(location, report, async ({ calls }, site) => {
      const request = { ...site, asset: asset as AssetKey, partition, rows: 0 };
      const { copy, text: printed } = valueOf(await calls.preview(request));
      const places = input.columns?.map((name) => placeOf(copy, name)) ?? [...copy.columns.keys()];
      const filters = input.where?.map(({ column: name, test, value = "" }) => ({
        column: placeOf(copy, name),
        test,
        value: String(value),
      }));
      const sort = input.sort ? [{ column: placeOf(copy, input.sort), descending }] : [];
      const limit = Math.min(input.limit, Math.ceil(maxCells / Math.max(1, places.length)));
      const page = { copy: copy.id, columns: places, filters, sort, offset, limit, cellLength };
      const { total, rows } = valueOf(await calls.tableRows(page));
      const columns = [];
      for (const place of places) {
        const { name, type } = copy.columns[place] ?? {};
        const asked = { copy: copy.id, column: place, filters };
        const { nulls, distinct, min, max } = input.profile
          ? valueOf(await calls.tableProfile(asked))
          : {};
        columns.push({ name, type, nulls, distinct, min, max });
      }
      const next = offset + rows.length < total ? { offset: offset + rows.length } : undefined;
      const { source } = copy;
      return {
        asset,
        partition: copy.partition,
        source,
        total,
        columns,
        rows,
        next,
        text: printed,
      };
    });
  },
});

function placeOf({ columns }: TableCopy, name: string): number {
  const names = columns.map((each) => each.name);
  if (names.includes(name)) return names.indexOf(name);
  const meant = nearest(name, names);
  const advice = meant ? `Did you mean ${meant}?` : `There are: ${names.join(", ")}.`;
  throw new Refusal(`There is no column "${name}". ${advice}`);
}
