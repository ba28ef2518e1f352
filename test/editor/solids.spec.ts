import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/setup/checkout.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { expect, test } from "./harness/fixtures.ts";

const example = join(root, "examples", "solids-rain-gauges");
const names = globSync(["definitions.py", "inbox/*/*.csv"], { cwd: example });
const files = names.map((name) => [name, readFileSync(join(example, name), "utf8")]);

test("a pipeline of Dagster 0.11 runs, shows its lineage, and is backfilled", async ({ open }) => {
  // The location's own interpreter comes before the setting, which names today's Dagster.
  const location = { relative_path: "definitions.py", executable_path: testPython("solids") };
  const workspace = JSON.stringify({ load_from: [{ python_file: location }] });
  const editor = await open({ ...Object.fromEntries(files), "workspace.yaml": workspace });
  await editor.command("Daglens: Load Definitions");
  await editor.activity("Daglens").click();
  const pipeline = editor.row("Catalogue", /^rainfall/);
  await expect(pipeline).toBeVisible();

  await editor.command("Daglens: Run Job…");
  await editor.pick("rainfall");
  await expect.poll(() => editor.read("archive/2021-03-03/find_wettest.json")).toContain("gauge");
  await editor.row("Catalogue", "rain/wettest").click();
  await expect(editor.tabPage.getByText("rain/totals").first()).toBeVisible();

  await editor.command("Daglens: Show Partitions");
  const page = editor.tabPage;
  const cell = (row: string, day: string) =>
    page.getByRole("gridcell", { name: `${row} 2021-03-${day}` });
  await expect(cell("read_gauge", "03")).toHaveAccessibleName(/succeeded$/);
  await expect(cell("read_gauge", "01")).toHaveAccessibleName(/not run$/);

  await cell("rainfall", "01").dragTo(cell("rainfall", "02"));
  await page
    .getByRole("dialog", { name: "Backfill" })
    .getByRole("button", { name: "Start" })
    .click();
  await expect(page.getByRole("status", { name: "Backfill" })).toContainText(
    "2 of 2 runs succeeded",
  );
  await expect(cell("find_wettest", "01")).toHaveAccessibleName(/succeeded$/);
  expect(JSON.parse(editor.read("archive/2021-03-02/add_up.json")!)).toHaveLength(2);
});
