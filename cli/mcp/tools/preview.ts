/** The tool that looks at an asset's data. */
import * as z from "zod";
import { previewPage } from "../../../app/preview/preview.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { assetArgument, flag, locationArgument, partitionArgument, text, tool } from "../tool.ts";

const maxRows = 200;
// A cell may hold a whole file.
const cellLength = 10_000;

const list = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).describe(description).optional();

export const preview = tool({
  name: "preview",
  title: "Look at an asset's data",
  description:
    "Reads the value that an asset has now, as a table: its columns and types, the number of rows, and some rows, whose cells are text or null. It can filter, sort and profile, and builds nothing. `nextOffset` leads to the next rows.",
  effect: "imports",
  input: {
    asset: assetArgument,
    partition: partitionArgument.describe("A partition's key. By default, the one built last"),
    columns: list("Only the columns with these names"),
    filter: list('Tests that a row must all pass: ["price>=10", "city~contained", "note is null"]'),
    search: text("Only the rows with this text in some cell").optional(),
    sort: list('Columns to sort by: ["price:desc", "city"]'),
    limit: z.int().min(0).max(maxRows).describe("How many rows").default(20),
    offset: z.int().min(0).max(1e12).describe("How many rows to skip").default(0),
    profile: flag("Also give each column's nulls, distinct count, range and histogram"),
    location: locationArgument,
  },
  async answer({ asset, partition, location: label, ...query }, { served, report }) {
    const location = await served.location(label, { kind: "asset", name: asset });
    const page = await served.withPython(location, report, ({ calls }, site) =>
      previewPage(
        calls,
        { ...site, asset: asset as AssetKey, partition },
        { ...query, cellLength },
      ),
    );
    const end = page.offset + page.rows.length;
    return { ...page, nextOffset: end < page.matchingRows ? end : undefined };
  },
});
