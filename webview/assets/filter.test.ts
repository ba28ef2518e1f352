import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { asset, graphOf } from "../testing/graphs.ts";
import { indexAssets } from "./asset-index.ts";
import { filterAssets, lineageQuery } from "./filter.ts";

const index = indexAssets(
  graphOf([
    asset("raw", [], { group: "ingest", kinds: ["csv"], tags: { tier: "1" } }),
    asset("orders", ["raw"], { owners: ["team:sales"] }),
    asset("shop/orders_2", ["orders"], { kinds: ["duckdb"] }),
    asset("report", ["shop/orders_2"]),
  ]),
);
const key = "report" as AssetKey;
const statuses = new Map([[key, { key, checks: [], latest: { at: 0, metadata: {} } }]]);

function filter(query: string) {
  const matches = filterAssets(index, statuses, query);
  return "error" in matches ? matches.error : [...matches.keys].sort().join(" ");
}

test.each([
  ["ORD", "orders shop/orders_2"],
  ["key:orders", "orders"],
  ['key:"shop/*"', "shop/orders_2"],
  ["+orders", "orders raw"],
  ["orders+", "orders shop/orders_2"],
  ["+report", "report shop/orders_2"],
  ["++report", "orders report shop/orders_2"],
  ["*report", "orders raw report shop/orders_2"],
  ["+key:report", "orders raw report shop/orders_2"],
  [lineageQuery("shop/orders_2"), "orders raw report shop/orders_2"],
  ["ord*2", "shop/orders_2"],
  ["1+report", "report shop/orders_2"],
  ["raw+1", "orders raw"],
  ["1+orders+1", "orders raw shop/orders_2"],
  ["1+shop/orders_2+", "orders report shop/orders_2"],
  ["raw+ +orders", "orders raw"],
  ["group:ingest or kind:duckdb", "raw shop/orders_2"],
  ["raw, report", "raw report"],
  ["orders and not kind:duckdb", "orders"],
  ["(raw or orders)+1 and not raw", "orders report shop/orders_2"],
  ["tag:tier=1", "raw"],
  ["tag:tier", ""],
  ["tag:tier=*", "raw"],
  ["owner:team:sales", "orders"],
  ["status:materialized", "report"],
  ["group:attic", ""],
  ["(raw", "A closing bracket is missing."],
  ["(".repeat(101), "It is nested more than 100 levels deep."],
  ["not ".repeat(101), "It is nested more than 100 levels deep."],
  ["raw)", "An opening bracket is missing."],
  ["raw or", "A name is missing."],
  ["colour:red", 'There is no filter "colour". Use key, group, kind, owner, tag, status.'],
])("%s", (query, expected) => expect(filter(query)).toBe(expected));

test("half-typed queries give a result and never throw", async () => {
  const piece = fc.constantFrom(
    "raw",
    "+",
    "2",
    "(",
    ")",
    " ",
    "not ",
    " or ",
    '"',
    "*",
    "key:",
    ",",
  );
  const query = fc.array(piece).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(query, (text) => typeof filter(text) === "string"),
    { seed: 1, numRuns: 500 },
  );
});
