/** The editor shows nothing as good that is not, and runs what its buttons say. */
import { expect, test } from "./harness/fixtures.ts";
import { GraphView, LineageView, PreviewView } from "./views/pages.ts";

const definitions = `from pathlib import Path

import dagster as dg


@dg.asset
def orders():
    Path("orders.txt").write_text("built")


@dg.asset_check(asset=orders)
def has_rows():
    return dg.AssetCheckResult(passed=1 / len(Path("rows.txt").read_text()) > 0)


@dg.asset
def costly():
    Path("costly.txt").write_text("built")


@dg.asset(partitions_def=dg.StaticPartitionsDefinition(["north", "south"]))
def sales(context):
    return [{"region": context.partition_key}]


nightly = dg.define_asset_job("nightly", [orders, costly])
defs = dg.Definitions([orders, costly, sales], jobs=[nightly], asset_checks=[has_rows])
`;

test("an errored check, a filtered job and a preview each tell the truth", async ({ open }) => {
  const editor = await open({ "definitions.py": definitions, "rows.txt": "1" });
  const lineage = new LineageView(editor.sidePanel);
  await editor.openFile("definitions.py");

  await test.step("a filtered job graph runs only what it shows", async () => {
    const graph = new GraphView(editor.tabPage);
    await editor.command("Daglens: Show Lineage");
    await editor.row("Catalogue", "nightly").click();
    await graph.textbox("Filter").fill("orders");
    await graph.press("Run 1 asset");
    await expect.poll(() => editor.lensText("def has_rows")).toContain("passed");
    expect([editor.read("orders.txt"), editor.read("costly.txt")]).toEqual(["built", undefined]);
  });

  await test.step("a check that raises shows as errored", async () => {
    editor.write("rows.txt", "");
    await editor.clickLens("def has_rows", "Run check");
    await expect.poll(() => editor.lensText("def orders")).toContain("1 check errored");
    await expect(lineage.node("orders")).toHaveAccessibleName(/1 check errored/);
    await editor.activity("Testing").click();
    const tests = editor.page.locator(".test-explorer");
    await expect(tests.getByRole("treeitem", { name: /^orders \(Errored\)/ })).toBeVisible();
  });

  await test.step("a preview keeps its partition's name when another is built", async () => {
    const preview = new PreviewView(editor.tabPage);
    await editor.command("Daglens: Show Lineage");
    await editor.goTo("def sales");
    await editor.clickLens("def sales", "Materialize");
    await expect(editor.row("Catalogue", "sales")).toContainText("1/2");
    await editor.row("Catalogue", "sales").click({ button: "right" });
    await editor.page.getByRole("menuitem", { name: /Preview/ }).hover();
    await editor.page.keyboard.press("Enter");
    await expect(preview.cells).toHaveText(["south"]);

    await editor.clickLens("def sales", "Other partition…");
    await editor.pick("north");
    await expect(editor.row("Catalogue", "sales")).toContainText("2/2");
    await expect(preview.frame.getByRole("combobox", { name: "Partition" })).toHaveText(
      /^\s*south/,
    );
  });
});
