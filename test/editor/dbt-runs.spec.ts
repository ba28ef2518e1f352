import { testPython } from "../../scripts/setup/python.ts";
import { dbtProject } from "../support/dbt.ts";
import { expect, test } from "./harness/fixtures.ts";

const definitions = `from pathlib import Path

import dagster as dg
from dagster_dbt import DbtCliResource, DbtProject, dbt_assets

shop = DbtProject(Path(__file__).parent / "dbt")


@dbt_assets(manifest=shop.manifest_path)
def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
    yield from dbt.cli(["build"], context=context).stream()


defs = dg.Definitions(assets=[models], resources={"dbt": DbtCliResource(shop)})
`;

const orders = `{{ config(materialized="table") }}
select
  'tea' as item,
  prise
from (select 3 as price)
`;

test("a failed model is marked on its line, and once mended shows its rows", async ({ open }) => {
  const editor = await open(
    { ...dbtProject({ orders }), "definitions.py": definitions },
    { settings: { "daglens.python": testPython("dbt") } },
  );
  await editor.openFile("dbt/models/orders.sql");
  await editor.command("Daglens: Refresh Component State");
  await expect(editor.notification("Refreshed")).toBeVisible();

  await editor.activity("Daglens").click();
  const row = editor.row("Catalogue", "orders");
  await editor.rowAction(row, "Run");
  await expect.poll(() => editor.inlineMessage("prise")).toMatch(/dbt: Runtime Error.*"prise/);

  await editor.replaceLine("prise", "price * 14 as total");
  await editor.rowAction(row, "Run");
  await expect(row).toContainText("materialized");
  await expect(editor.squiggles).toHaveCount(0);
  await row.click();
  await editor.tabPage.getByRole("button", { name: "Preview" }).click();
  await expect(editor.tabPage.getByText("42", { exact: true })).toBeVisible();
});
