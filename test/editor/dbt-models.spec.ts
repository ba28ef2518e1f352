import { testPython } from "../../scripts/setup/python.ts";
import { componentProject, dbtComponent, dbtProject } from "../support/dbt.ts";
import { expect, test } from "./harness/fixtures.ts";

const models = {
  prices: "select 3 as price\n",
  orders: "-- Each order.\nselect 'tea' as item, 7 * 6 as total\n",
  report: "select * from {{ ref('orders') }}\n",
};

test("a model is read, checked, edited and built from its own file", async ({ open }) => {
  const editor = await open(
    { ...componentProject({ models: dbtComponent }), ...dbtProject(models) },
    { settings: { "daglens.python": testPython("dbt") } },
  );
  const node = (name: RegExp) => editor.sidePanel.getByRole("treeitem", { name });
  await editor.openFile("dbt/models/report.sql");
  await editor.activity("Daglens").click();

  await test.step("before any run, lineage follows the SQL as it is typed", async () => {
    await expect(node(/^report/)).toHaveAttribute("aria-current", "true");
    await expect(node(/^report/)).toHaveAttribute("aria-description", "Reads orders");
    await editor.replaceLine("select *", "select * from {{ ref('prises') }}");
    await expect(editor.squiggles).toHaveCount(1);
    await editor.replaceLine("select *", "select * from {{ ref('prices') }}");
    await expect(editor.squiggles).toHaveCount(0);
    await expect(node(/^report/)).toHaveAttribute("aria-description", "Reads prices");
  });

  await test.step("the component's lens builds all its models", async () => {
    await editor.openFile("src/shop/defs/models/defs.yaml");
    await expect(node(/^orders/)).toHaveAttribute("aria-current", "true");
    await editor.clickLens("DbtProjectComponent", "Materialize 3 assets");
    await expect
      .poll(() => editor.lensText("DbtProjectComponent"))
      .toContain("3 of 3 materialized");
    await expect(editor.statusBar).toContainText("succeeded");
  });

  await test.step("a click opens a model, whose lens builds it as edited", async () => {
    await node(/^orders/)
      .getByText("orders", { exact: true })
      .click();
    await editor.replaceLine("'tea' as item", "select 'cocoa' as item, 9 * 9 as total");
    await editor.clickLens("Each order", "Materialize");
    await expect(editor.statusBar).toContainText("orders succeeded");
    await editor.clickLens("Each order", "Lineage");
    await node(/^orders/).hover();
    await node(/^orders/)
      .getByRole("button", { name: "Details of orders" })
      .click();
    await editor.tabPage.getByRole("button", { name: "Preview" }).click();
    await expect(editor.tabPage.getByText("cocoa", { exact: true })).toBeVisible();
    await expect(editor.tabPage.getByText("81", { exact: true })).toBeVisible();
  });
});
