import * as fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf, graphOf, lineageOf } from "../testing/graphs.ts";
import { root, workspaceOf } from "../testing/workspace.ts";

const shop = {
  "pyproject.toml": '[tool.dagster]\nmodule_name = "definitions"',
  "names.py": 'PREFIX = "raw"\nregistry = []',
  "tables.yaml": "[a]",
  "first.py": "import dagster as dg, names\n@dg.asset(key_prefix=names.PREFIX)\ndef first(): ...",
  "second.py":
    'import dagster as dg, yaml\nspecs = [dg.AssetSpec(n) for n in yaml.safe_load(open("tables.yaml"))]',
  "plugin.py": "",
  "definitions.py": [
    "import dagster as dg, first, second, plugin",
    "from names import registry",
    "defs = dg.Definitions(assets=[first.first, *second.specs, *registry])",
  ].join("\n"),
};

const registering = (name: string) =>
  `import dagster as dg\nfrom names import registry\nregistry.append(dg.AssetSpec("${name}"))`;

test("an edit evaluates again only what depends on it", async () => {
  const workspace = await workspaceOf(shop);
  const analysis = workspace.locations[0]!;
  const before = new Map(analysis.modules());
  workspace.setText(`${root}/tables.yaml`, "[b]");
  const renewed = [...analysis.modules()].filter(([file, module]) => before.get(file) !== module);
  expect(renewed.map(([file]) => file).sort()).toEqual([
    `${root}/definitions.py`,
    `${root}/second.py`,
  ]);
});

test("after any edits the graph is that of a fresh start", async () => {
  const edits = fc.constantFrom<[string, string]>(
    ["names.py", 'PREFIX = "new"\nregistry = []'],
    ["tables.yaml", "[b, c]"],
    ["plugin.py", registering("one")],
    ["plugin.py", registering("two")],
    ["first.py", shop["first.py"].replace("def first()", "def first(a)")],
    ["definitions.py", shop["definitions.py"].replace(", plugin", "")],
    ...Object.entries(shop).slice(1),
  );
  const property = fc.asyncProperty(
    fc.array(edits, { minLength: 1, maxLength: 6 }),
    async (steps) => {
      const workspace = await workspaceOf(shop);
      const files: Record<string, string> = { ...shop };
      for (const [name, text] of steps) {
        expect(workspace.locations[0]!.graph).toBeDefined();
        workspace.setText(`${root}/${name}`, (files[name] = text));
      }
      expect(workspace.locations[0]!.graph).toEqual(await graphOf(files));
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test("half-typed code keeps the last good graph, and its places move with the text", async () => {
  const file = `${root}/definitions.py`;
  const workspace = await workspaceOf(filesOf("@dg.asset\ndef orders(): ..."));
  const analysis = workspace.locations[0]!;
  expect(analysis.graph.assets[0]!.span!.start.line).toBe(2);
  workspace.setText(file, workspace.text(file)!.replace("\n", "\nx = foo(\n\n"));
  expect(lineageOf(analysis.graph)).toEqual(["orders"]);
  expect(analysis.graph.assets[0]!.span!.start).toEqual({ line: 4, character: 4 });
});

test("a file that has never parsed gives what can be read of it, and says so", async () => {
  const graph = await graphOf("@dg.asset\ndef orders(): ...\nx = = 1\n@dg.asset\ndef sales(): ...");
  expect(lineageOf(graph)).toEqual(["orders", "sales", "? the file has a syntax error"]);
});

test("a test that registers an asset does not change the graph by being looked at", async () => {
  const workspace = await workspaceOf({ ...shop, "test_shop.py": registering("stray") });
  const analysis = workspace.locations[0]!;
  analysis.module(`${root}/test_shop.py`);
  workspace.setText(`${root}/definitions.py`, `${shop["definitions.py"]}\n`);
  expect(lineageOf(analysis.graph)).toEqual(["a", "raw/first"]);
});

test("saving a project file that was open finds its locations anew", async () => {
  const file = `${root}/pyproject.toml`;
  const workspace = await workspaceOf(shop);
  workspace.setText(file, shop["pyproject.toml"].replace("definitions", "first"));
  workspace.changedOnDisk([file]);
  expect(workspace.locations.map(({ location }) => location.name)).toEqual(["first"]);
});
