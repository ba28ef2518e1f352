import { describe, expect, test } from "vitest";
import { graphOf, lineage } from "../testing/graphs.ts";

const fromApi = "? api.tables() has to run to give its result";

describe("what cannot be decided is never guessed", () => {
  test("a loop over something unknown leaves a gap beside what is known", async () => {
    expect(
      await lineage(`
      import api
      assets = [dg.AssetSpec("known")]
      for name in api.tables():
          assets.append(dg.AssetSpec(name))
      defs = dg.Definitions(assets=assets)`),
    ).toEqual(["known", fromApi]);
  });

  test("a walk over unknown data ends, and leaves a gap in what it may add to", async () => {
    expect(
      await lineage(`
      import api
      def visit(node, found):
          found.append(dg.AssetSpec(f"level_{len(found)}"))
          if isinstance(node, dict): return {k: visit(v, found) for k, v in node.items()}
          if isinstance(node, list): return [visit(v, found) for v in node]
      def table(name):
          visit(api.tables(), [])
          return dg.AssetSpec(name)
      assets = []
      visit(api.tables(), assets)
      tables = [table(name) for name in ["a", "b"]]
      defs = dg.Definitions(assets=[*tables, *assets])`),
    ).toEqual(["a", "b", "level_0", expect.stringMatching(/^\? api/)]);
  });

  test.each([
    ["an if", `if api.tables():\n    assets.append(dg.AssetSpec("maybe"))`],
    [
      "an early return",
      `def add():\n    if api.tables():\n        return\n    assets.append(dg.AssetSpec("maybe"))\nadd()`,
    ],
    [
      "a continue",
      `for name in ["maybe"]:\n    if api.tables():\n        continue\n    assets.append(dg.AssetSpec(name))`,
    ],
    [
      "a break",
      `for name in ["maybe", "later"]:\n    if api.tables():\n        break\n    assets.append(dg.AssetSpec(name))`,
    ],
    ["a filter", `assets = [dg.AssetSpec(name) for name in ["maybe"] if api.tables()]`],
    ["two values", `name = "a" if api.tables() else "b"\nassets.append(dg.AssetSpec(name))`],
  ])("an asset behind %s is left out", async (_, body) => {
    expect(
      await lineage(`import api\nassets = []\n${body}\ndefs = dg.Definitions(assets=assets)`),
    ).toEqual([fromApi]);
  });

  test("what both arms agree on, and what follows a guard, is known", async () => {
    expect(
      await lineage(`
      import api
      if api.tables():
          name = "same"
      else:
          name = "same"
      def build():
          if not api.ready():
              raise RuntimeError()
          return [dg.AssetSpec(name)]
      defs = dg.Definitions(assets=build())`),
    ).toEqual(["same"]);
  });

  test("of two lists, what both hold is known", async () => {
    expect(
      await lineage(`
      import api
      always = [dg.AssetSpec("always")]
      defs = dg.Definitions(assets=always + [dg.AssetSpec("maybe")] if api.tables() else always)`),
    ).toEqual(["always", fromApi]);
  });

  test.each([
    ["a library's decorator", "@api.table\ndef a(): ...\nassets.append(a)"],
    ["a callable that cannot be read", "assets.append(dg.asset(api.load))"],
    ["a pool", 'done = api.pool().map(lambda n: assets.append(dg.AssetSpec(n)), ["a"])'],
    ["a library that fills a list", "count = api.fill(assets)"],
    [
      "a metaclass",
      'class M(type):\n  def __init__(c, *_): assets.append(dg.AssetSpec("a"))\nclass A(metaclass=M): ...',
    ],
    ["exec", "exec(api.code())"],
  ])("what comes by way of %s leaves a gap", async (_, body) => {
    expect(
      await lineage(`import api\nassets = []\n${body}\ndefs = dg.Definitions(assets=assets)`),
    ).toEqual([expect.stringMatching(/^\? /)]);
  });

  test("a spread that cannot be read hides the key", async () => {
    expect(
      await lineage(`
      import api
      @dg.asset(**api.tables())
      def orders(): ...`),
    ).toEqual([fromApi]);
  });

  test("a bare name may mean an asset that a library makes", async () => {
    const { assets } = await graphOf(`
      from dagster_sling import sling_assets
      @sling_assets(replication_config="x.yaml")
      def copies(): ...
      @dg.asset(deps=["orders", ["crm", "people"]])
      def revenue(): ...`);
    expect(assets[0]).toMatchObject({ deps: ["orders", "crm/people"], unsureDeps: ["orders"] });
  });
});

describe("variables", () => {
  const source = `
    import os
    defs = dg.Definitions(assets=[dg.AssetSpec([os.getenv("STAGE", "dev"), os.environ["TEAM"]])])`;

  test("come from the shell, and .env overrides it", async () => {
    expect(await lineage(source, { TEAM: "sales" })).toEqual(["dev/sales"]);
    const files = {
      "definitions.py": `    import dagster as dg${source}`,
      ".env": 'export STAGE="${TEAM}_prod" # live\r\n',
    };
    expect(await lineage(files, { TEAM: "sales", STAGE: "test" })).toEqual(["sales_prod/sales"]);
  });

  test("come from a file that the code loads", async () => {
    const loading = `    import dagster as dg, dotenv\n    dotenv.load_dotenv("dev.env")${source}`;
    expect(await lineage({ "definitions.py": loading, "dev.env": "TEAM=ops" })).toEqual([
      "dev/ops",
    ]);
  });

  test("are named when they are missing", async () => {
    expect(await lineage(source)).toEqual(["? the variable TEAM is not set"]);
  });

  test("fill Pydantic settings", async () => {
    const settings = `
      from pydantic_settings import BaseSettings, SettingsConfigDict
      class Settings(BaseSettings):
          model_config = SettingsConfigDict(env_prefix="shop_")
          stage: str = "dev"
          team: str = "all"
      defs = dg.Definitions(assets=[dg.AssetSpec([Settings().stage, Settings().team])])`;
    expect(await lineage(settings, { SHOP_STAGE: "prod" })).toEqual(["prod/all"]);
  });
});

test.each([
  ["an endless loop", `while True:\n    assets.append(dg.AssetSpec("a"))\n    assets.pop()`],
  ["endless recursion", `def more(): return more() + more()\nassets = more()`],
  [
    "a doubling string",
    `name = "a"\nfor _ in range(99): name += name\nassets = [dg.AssetSpec(name)]`,
  ],
  ["a doubling list", `assets = [1]\nfor _ in range(99): assets = assets + assets`],
  ["a huge range", `assets = [dg.AssetSpec(str(n)) for n in range(10**12)]`],
  ["a slow pattern", `import re\nassets = [dg.AssetSpec(re.sub("(a+)+b", "", "a" * 99))]`],
  ["a list inside itself", `assets.append(assets)\nassets = [dg.AssetSpec(str(assets))]`],
  ["deep brackets", `assets = ${"(".repeat(5000)}x${")".repeat(5000)}`],
])("%s becomes unknown", async (_, body) => {
  const found = await lineage(
    `assets = []\n${body}\ndefs = dg.Definitions(assets=[dg.AssetSpec("kept"), *assets])`,
  );
  expect(found[0]).toBe("kept");
  expect(found.slice(1)).toContainEqual(expect.stringMatching(/^\? /));
});

test("a factory of 10,000 assets stays within the limits", async () => {
  const found = await lineage(`
    def build(n):
        @dg.asset(name=f"table_{n}", deps=[f"table_{n // 2}"] if n else [])
        def table(): ...
        return table
    assets = [build(n) for n in range(10_000)]
    keys = {each.key for each in assets}
    defs = dg.Definitions(assets=[each for each in assets if each.key in keys])`);
  expect(found).toHaveLength(10_000);
});
