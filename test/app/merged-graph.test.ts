/** What Dagster loaded fills in what source cannot tell, for as long as the code that made it is there. */
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { graphAsJson } from "../../cli/graph/json.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import { LspClient } from "../analysis/lsp-client.ts";
import { sharedProject } from "../support/fixtures.ts";

const parts = {
  opening: `import dagster as dg
from vendored import tables, library_asset

def make(name):
    @dg.asset(name=name)
    def made(): ...
    return made
`,
  plain: "@dg.asset\ndef orders(): ...\n",
  checked: "@dg.asset_check(asset='orders')\ndef has_rows(): ...\n",
  spec: "outside = dg.AssetSpec('outside')\n",
  job: "nightly = dg.define_asset_job('nightly')\n",
  known: "known = make('known')\n",
  multi: "@dg.multi_asset(specs=[dg.AssetSpec(name) for name in tables()])\ndef loads(): ...\n",
  first: "first = library_asset('from_first')\n",
  second: "second = library_asset('from_second')\n",
};

const vendored = `import dagster as dg
def tables(): return ["users", "carts"]
def library_asset(name):
    @dg.asset(name=name)
    def built(): ...
    return built
`;

function source(change: Partial<typeof parts> = {}) {
  const all = { ...parts, ...change };
  const members = Object.values(all)
    .join("")
    .match(/^\w+(?= = )|(?<=\)\ndef |asset\ndef )\w+/gm)!;
  const assets = members.filter((name) => !["defs", "nightly", "has_rows"].includes(name));
  const lists = `[${assets.join(", ")}], asset_checks=[${all.checked && "has_rows"}], jobs=[${all.job && "nightly"}]`;
  return `${Object.values(all).join("\n")}\ndefs = dg.Definitions(${lists})\n`;
}

const shop = sharedProject({ "../site-packages/vendored.py": vendored });

// Python reads a zip file on its path, and the analyser does not.
beforeAll(async () => {
  const library = join(shop.scratch, "site-packages", "library.zip");
  await shop.runPython("-m", "zipfile", "-c", library, "../site-packages/vendored.py");
  shop.env.PYTHONPATH = library;
  shop.write({ "definitions.py": source() });
  expect((await printedGraph()).unknown).toHaveLength(3);
});

async function printedGraph() {
  const { code, output } = await shop.daglens("graph", "--json");
  expect(code, output).toBe(0);
  return JSON.parse(output);
}

/** The graph after `source()` has been loaded, and then changed. */
async function afterEdit(change: Partial<typeof parts>) {
  await shop.runner();
  shop.write({ "definitions.py": source() });
  await shop.succeed("graph", "--loaded");
  if (source(change) !== source()) shop.write({ "definitions.py": source(change) });
  const { assets, checks, jobs, unknown } = await printedGraph();
  const names = [
    ...assets.map(({ key }: never) => key),
    ...[...checks, ...jobs].map(({ name }) => name),
  ];
  return { names: names.sort(), unknown: unknown.map(({ label }: never) => label) };
}

const everything = [
  "carts",
  "from_first",
  "from_second",
  "has_rows",
  "known",
  "nightly",
  "orders",
  "outside",
  "users",
];

test.for<[string, Partial<typeof parts>, string[], string[]?]>([
  ["nothing", {}, []],
  ["an edit elsewhere", { plain: `# Orders.\n${parts.plain}` }, []],
  ["deleting an asset and its check", { plain: "", checked: "" }, ["orders", "has_rows"]],
  ["deleting a spec", { spec: "" }, ["outside"]],
  ["deleting a job", { job: "" }, ["nightly"]],
  ["renaming what a factory makes", { known: "known = make('other')\n" }, ["known"], ["other"]],
  ["deleting an opaque function", { multi: "" }, ["carts", "users"]],
  ["deleting one of two library calls", { first: "" }, ["from_first"]],
])("%s", async ([, change, gone, added = []]) => {
  const names = [...everything.filter((name) => !gone.includes(name)), ...added].sort();
  expect(await afterEdit(change)).toEqual({ names, unknown: [] });
});

test("an opaque definition that is newer than the load is shown as unknown", async () => {
  const second = `${parts.second}third = library_asset('from_third')\n`;
  expect(await afterEdit({ second })).toEqual({ names: everything, unknown: ["library_asset"] });
});

test.for(["lsp", "editor"] as const)(
  "`daglens graph --json` is the graph that %s shows after a load",
  async (server) => {
    await afterEdit({ plain: "", checked: "" });
    const client = new LspClient(shop.root, { env: shop.env, server });
    onTestFinished(async () => void (await client.close()));
    const merged = client.next<{ locations: AnalysedLocation[] }>(
      "daglens/locations",
      ({ locations }) => locations[0]!.graph.unknown.length === 0,
    );
    await client.initialize();
    if (server === "editor") {
      const snapshot = await (await shop.runner()).calls.snapshot(shop.location);
      await client.connection.sendNotification("daglens/snapshot", {
        location: shop.location,
        ...snapshot,
      });
    }
    const { graph } = (await merged).locations[0]!;
    expect(graphAsJson(graph, shop.root)).toEqual(await printedGraph());
  },
);
