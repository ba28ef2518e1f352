import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const folder = join(import.meta.dirname, "showcase");
const showcase = Object.fromEntries(
  globSync("**/*.{py,yaml,toml}", { cwd: folder }).map((file) => [
    file,
    readFileSync(join(folder, file), "utf8"),
  ]),
);

const small = definitions(`
  @dg.asset(partitions_def=dg.DailyPartitionsDefinition("2025-01-01"), deps=["feed"])
  def orders(): ...
  @dg.asset(group_name="sales")
  def revenue(orders): ...
  defs = dg.Definitions(assets=[orders, revenue])`);

test("the graph that is read from source is the one that Dagster loads", async () => {
  const shop = project(showcase);
  const [read, loaded] = [
    await shop.daglens("graph", "--json"),
    await shop.daglens("graph", "--json", "--loaded"),
  ];
  expect(loaded.code, loaded.output).toBe(0);
  expect(JSON.parse(read.output)).toEqual(JSON.parse(loaded.output));
  expect(JSON.parse(read.output).assets).toHaveLength(21);
});

test("a job that selects what was not read gives no firm count", async () => {
  const shop = project(
    definitions(`
      from warehouse import table_assets
      @dg.asset
      def orders(): ...
      defs = dg.Definitions([orders, *table_assets()], jobs=[dg.define_asset_job("nightly")])`),
  );
  expect((await shop.daglens("graph")).output).toContain("nightly  1 asset so far");
  expect(JSON.parse((await shop.daglens("graph", "--json")).output).jobs).toEqual([
    { name: "nightly", assets: ["orders"], unsure: true },
  ]);
});

test("the tree and the flowchart show lineage", async () => {
  const shop = project(small);
  expect((await shop.daglens("graph")).output).toMatchInlineSnapshot(`
    "definitions.py

    Assets
      feed  external
      └─ orders  daily from 2025-01-01 (UTC)
         └─ revenue  group sales
    "
  `);
  expect((await shop.daglens("graph", "--mermaid")).output).toMatchInlineSnapshot(`
    "flowchart LR
      subgraph n2["default"]
        n0["orders"]
        n1(["feed"])
      end
      subgraph n4["sales"]
        n3["revenue"]
      end
      n1 --> n0
      n0 --> n3
    "
  `);
});

test("no code is run, and what cannot be read is listed", async () => {
  const shop = project(
    definitions(`
    import requests
    note("ran")
    defs = dg.Definitions(assets=[dg.AssetSpec(name) for name in requests.get("tables").json()])`),
  );
  const { code, output } = await shop.daglens("graph", "--json");
  expect(code).toBe(0);
  expect(JSON.parse(output).unknown).toMatchObject([
    { reason: "requests.get() has to run to give its result" },
  ]);
  expect(shop.notes()).toEqual([]);
});

test.each([
  [["-f", "nope.py"], {}, "nope.py was not found"],
  [["-m", "nope"], {}, "nope was not found"],
  [[], {}, "No Dagster definitions were found"],
  [[], { "pyproject.toml": "[tool" }, "pyproject.toml cannot be read"],
  [["-f", "a.py", "-m", "a"], {}, "Give only one of"],
])("graph %j is refused with its cause", async (flags, files, message) => {
  expect(await project(files).daglens("graph", ...flags)).toEqual({
    code: 2,
    output: expect.stringContaining(message),
  });
});

test("files with a byte order mark and CRLF read as clean ones do", async () => {
  const saved = Object.entries(showcase).map(([file, text]) => [
    file,
    `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  ]);
  expect(await project(Object.fromEntries(saved)).daglens("graph", "--json")).toEqual(
    await project(showcase).daglens("graph", "--json"),
  );
});
