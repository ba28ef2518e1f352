import { expect, test } from "vitest";
import { filesOf, graphOf, lineage } from "../testing/graphs.ts";
import { workspaceOf } from "../testing/workspace.ts";

const project = '[tool.dagster]\nmodule_name = "shop.definitions"';
const asset = (name: string) => `from dagster import asset\n@asset\ndef ${name}(): ...`;

test("names are followed through re-exports, aliases and stars", async () => {
  expect(
    await lineage({
      "pyproject.toml": project,
      "src/shop/__init__.py": "",
      "src/shop/tools/__init__.py": "from .api import *",
      "src/shop/tools/api.py":
        "from dagster._core.definitions.decorators.asset_decorator import asset as table",
      "src/shop/definitions.py": `
      import dagster
      import shop.tools as tools
      @tools.table
      def orders(): ...
      defs = dagster.Definitions(assets=[orders])`,
    }),
  ).toEqual(["orders"]);
});

test("a standard module is itself when it is imported through Dagster", async () => {
  const definitions = `
    from dagster import Definitions, asset
    from dagster._core.definitions.metadata import os
    @asset(name=os.getenv("TABLE", "orders"))
    def table(): ...
    defs = Definitions(assets=[table])`;
  expect(await lineage({ "definitions.py": definitions })).toEqual(["orders"]);
});

test("imports follow PYTHONPATH and the packages of a monorepo", async () => {
  expect(
    await lineage(
      {
        "app/pyproject.toml": project,
        "app/shop/definitions.py": `
      from dagster import Definitions
      from core.assets import shared
      from extra import added
      defs = Definitions(assets=[shared, added])`,
        "libs/core/pyproject.toml": "",
        "libs/core/src/core/__init__.py": "",
        "libs/core/src/core/assets.py": asset("shared"),
        "scripts/extra.py": asset("added"),
      },
      { PYTHONPATH: "../scripts" },
    ),
  ).toEqual(["added", "shared"]);
});

test("a package at the top is shared by the locations below it", async () => {
  expect(
    await lineage({
      "shared/__init__.py": asset("common"),
      "app/definitions.py": `
      from dagster import Definitions
      from shared import common
      defs = Definitions(assets=[common])`,
    }),
  ).toEqual(["common"]);
});

test("a file's neighbour does not hide a package in its working directory", async () => {
  expect(
    await lineage({
      "workspace.yaml": `
      load_from:
        - python_file: { relative_path: src/shop/definitions.py, working_directory: src }`,
      "src/ops/sales.py": asset("orders"),
      "src/shop/ops.py": "",
      "src/shop/definitions.py": `
      from dagster import Definitions
      from ops.sales import orders
      defs = Definitions(assets=[orders])`,
    }),
  ).toEqual(["orders"]);
});

test("a project's own scan of a module passes over settings and well-known libraries", async () => {
  expect(
    await lineage({
      "pyproject.toml": project,
      "shop/sales.py": `
      from dagster import asset
      from dateutil import parser
      from pydantic_settings import BaseSettings
      class Settings(BaseSettings): ...
      settings = Settings()
      @asset
      def orders(): ...`,
      "shop/definitions.py": `
      import dagster as dg
      from . import sales
      found = [v for v in vars(sales).values() if isinstance(v, dg.AssetsDefinition)]
      defs = dg.Definitions(assets=found)`,
    }),
  ).toEqual(["orders"]);
});

test("modules are found by pkgutil, and definitions put into globals()", async () => {
  expect(
    await lineage({
      "pyproject.toml": project,
      "shop/parts/__init__.py": "",
      "shop/parts/one.py": asset("one"),
      "shop/parts/many.py": `
      from dagster import asset
      for name in ["two", "three"]:
          def body(): ...
          body.__name__ = name
          globals()[name] = asset(body)`,
      "shop/definitions.py": `
      import importlib, pkgutil, dagster as dg
      from . import parts
      found = [importlib.import_module(f"shop.parts.{m.name}") for m in pkgutil.iter_modules(parts.__path__)]
      defs = dg.Definitions(assets=dg.load_assets_from_modules(found))`,
    }),
  ).toEqual(["one", "three", "two"]);
});

test("a library's resource is no upstream asset", async () => {
  expect(
    await lineage(`
    import acme, pandas as pd
    from dagster_duckdb import DuckDBResource
    @dg.asset
    def orders(): ...
    @dg.asset
    def people(): ...
    @dg.asset
    def revenue(db: DuckDBResource, crm: acme.Client, n: dg.ResourceParam[int], orders: pd.DataFrame, people: acme.Frame): ...`),
  ).toEqual(["orders", "people", "revenue < orders people"]);
});

test("the project's own component is built, and a library's is one opaque node", async () => {
  expect(
    await lineage({
      "pyproject.toml": '[tool.dg.project]\nroot_module = "shop"\nautoload_defs = true',
      "shop/__init__.py": "",
      "shop/parts.py": `
      import dagster as dg
      class Tables(dg.Component, dg.Model, dg.Resolvable):
          names: list[str]
          def build_defs(self, context):
              return dg.Definitions(assets=[dg.AssetSpec(name) for name in self.names])`,
      "shop/defs/own/defs.yaml": "type: shop.parts.Tables\nattributes:\n  names: [a, b]",
      "shop/defs/other/defs.yaml": "type: dagster_fivetran.FivetranAccountComponent",
    }),
  ).toEqual([
    "a",
    "b",
    "? the component FivetranAccountComponent makes these when Dagster loads it",
  ]);
});

const dbtProject = {
  "definitions.py": `
    from pathlib import Path
    import dagster as dg
    from dagster_dbt import DagsterDbtTranslator, DbtProject, dbt_assets, get_asset_key_for_model
    class Translator(DagsterDbtTranslator):
        def get_asset_key(self, props):
            key = super().get_asset_key(props)
            return key if props["resource_type"] == "source" else key.with_prefix("dw")
    project = DbtProject(Path(__file__).parent / "dbt")
    @dbt_assets(manifest=project.manifest_path, exclude="tag:slow", dagster_dbt_translator=Translator())
    def models(): ...
    @dg.asset(deps=[get_asset_key_for_model([models], "sales")])
    def report(): ...`,
};

test("with neither its source nor a manifest, dbt is one opaque node that says how to get one", async () => {
  expect((await graphOf(dbtProject)).unknown).toMatchObject([
    { label: "models", reason: expect.stringContaining("dbt parse") },
  ]);
});

test("a remote step keeps its inputs, and names its queue", async () => {
  const { assets } = await graphOf(`
    from daglens_remote import remote
    @dg.asset
    @remote("meshes.build", queue="gpu")
    def mesh(photos): ...`);
  expect(assets[0]).toMatchObject({ key: "mesh", deps: ["photos"], queue: "gpu" });
});

test("a schedule's target is added only if its key is not yet defined", async () => {
  const workspace = await workspaceOf(
    filesOf(`
    @dg.asset
    def orders(): ...
    @dg.asset
    def sales(): ...
    daily = dg.ScheduleDefinition(name="daily", target=[orders, sales], cron_schedule="@daily")
    defs = dg.Definitions(dg.map_asset_specs(lambda spec: spec, [orders]), [daily])`),
  );
  expect(workspace.locations[0]!.repository.assets.map(({ key }) => key)).toEqual([
    "orders",
    "sales",
  ]);
});

test("importing from a package's module makes that a variable of the package", async () => {
  expect(
    await lineage({
      "pyproject.toml": project,
      "shop/raw.py": asset("orders"),
      "shop/__init__.py":
        "import dagster as dg\nfrom .raw import *\nfound = dg.load_assets_from_modules([raw])",
      "shop/definitions.py": "import dagster as dg, shop\ndefs = dg.Definitions(assets=shop.found)",
    }),
  ).toEqual(["orders"]);
});

test("what is left of a package that has moved does not hide it", async () => {
  expect(
    await lineage({
      "pyproject.toml": "",
      "src/core/__init__.py": "",
      "libs/core/pyproject.toml": "",
      "libs/core/src/core/__init__.py": "",
      "libs/core/src/core/assets.py": asset("shared"),
      "app/pyproject.toml": project,
      "app/shop/definitions.py": "from core.assets import shared",
    }),
  ).toEqual(["shared"]);
});

test("modules are found by os.walk, and loaded by path", async () => {
  expect(
    await lineage({
      "pyproject.toml": project,
      "parts/deep/one.py": asset("one"),
      "shop/definitions.py": `
      import importlib.util, os, dagster as dg
      found = []
      for folder, _, names in os.walk("parts"):
          for name in names:
              spec = importlib.util.spec_from_file_location(name, os.path.join(folder, name))
              module = importlib.util.module_from_spec(spec)
              spec.loader.exec_module(module)
              found += [v for v in module.__dict__.values() if isinstance(v, dg.AssetsDefinition)]
      defs = dg.Definitions(assets=found)`,
    }),
  ).toEqual(["one"]);
});
