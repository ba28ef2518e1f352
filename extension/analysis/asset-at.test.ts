import { expect, test } from "vitest";
import { asset, graph, keys, locationIn } from "../../app/testing/graphs.ts";
import { assetAt } from "./asset-at.ts";

// Each line, and the asset that is in focus when the cursor is on it.
const source = [
  ["import dagster as dg", "orders"],
  ["@dg.asset", "orders"],
  ["def orders():", "orders"],
  ["    return 1", "orders"],
  ["", "orders"],
  ["@dg.asset(", "revenue"],
  ["    deps=[orders],", "revenue"],
  [")", "revenue"],
  ["def revenue():", "revenue"],
  ["    @cache", "revenue"],
  ["    def rate(): ...", "revenue"],
  ["", "revenue"],
  ["@dg.asset_check(asset=orders)", "orders"],
  ["def has_rows(): ...", "orders"],
] as const;

const file = "/project/definitions.py";
const textOf = (line: number) => source[line]![0];

function spanOf(name: string) {
  const line = source.findIndex(([text]) => text.startsWith(`def ${name}`));
  return { file, start: { line, character: 4 }, end: { line, character: 4 + name.length } };
}

const locations = [
  {
    location: locationIn("/project"),
    brokenFiles: [],
    graph: graph({
      assets: ["revenue", "orders"].map((name) => asset(name, { span: spanOf(name) })),
      checks: [
        { asset: keys("orders")[0]!, name: "has_rows", blocking: false, span: spanOf("has_rows") },
      ],
    }),
  },
];

test("a definition reaches from its decorator to the next one's", () => {
  const seen = source.map(([text], line) => [
    text,
    assetAt(locations, { file, line, textOf })?.asset,
  ]);
  expect(seen).toEqual(source);
});

test("a file without definitions has no asset", () => {
  expect(assetAt(locations, { file: "/project/helpers.py", line: 2, textOf })).toBeUndefined();
});
