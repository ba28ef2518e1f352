import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { testPython } from "../../scripts/setup/python.ts";
import { expect, test } from "./harness/fixtures.ts";

const definitions = `from pathlib import Path

import dagster as dg
import gate

days = dg.DailyPartitionsDefinition(start_date="2024-03-01", end_date="2024-03-06")


@dg.asset(partitions_def=days)
def readings(context: dg.AssetExecutionContext):
    count = 24
    Path(f"{context.partition_key}.txt").write_text(str(count))
    return dg.MaterializeResult(metadata={"rows": count})


@dg.asset(deps=[readings])
def total():
    hours = sum(int(day.read_text()) for day in Path().glob("2024-*.txt"))
    Path("total.txt").write_text(str(hours))


@dg.asset_check(asset=total)
def whole_days():
    spare = int(Path("total.txt").read_text()) % 24
    return dg.AssetCheckResult(passed=spare == 0, metadata={"spare": spare})


defs = dg.Definitions(
    assets=[readings, total],
    asset_checks=[whole_days],
    jobs=[dg.define_asset_job("totals", selection=[total])],
    resources={"io_manager": dg.FilesystemIOManager()},
)
`;

/** Holds an import up for as long as there is a file named "shut". */
const gate = `import pathlib, time

while pathlib.Path("shut").exists():
    pathlib.Path("waiting").touch()
    time.sleep(0.05)
`;

test("a day's work, in a folder opened by a link: click, fail, repair, check", async ({ open }) => {
  const editor = await open(
    { "definitions.py": definitions, "gate.py": gate },
    { settings: { "daglens.python": "" }, linked: true },
  );
  symlinkSync(join(testPython(), "..", ".."), join(editor.folder, ".venv"));
  await editor.openFile("definitions.py");
  await editor.command("Daglens: Show Lineage");
  const node = (name: RegExp) => editor.sidePanel.getByRole("treeitem", { name });

  await test.step("one click runs the latest partition, with the project's .venv", async () => {
    await expect(node(/^readings: never run/)).toBeVisible();
    await editor.clickLens("def readings", "Materialize");
    await expect(node(/^readings: materialized/)).toBeVisible();
    expect(editor.read("2024-03-05.txt")).toBe("24");
    await expect(editor.statusBar).toContainText("readings 2024-03-05 succeeded");
    await expect.poll(() => editor.lensText("def readings")).toContain("1/5");
  });

  await test.step("a second lens picks another day", async () => {
    await editor.clickLens("def readings", /Other/);
    await expect(editor.choice("2024-03-05")).toContainText("materialized");
    await editor.pick("2024-03-02");
    await expect(editor.statusBar).toContainText("readings 2024-03-02 succeeded");
    await expect.poll(() => editor.lensText("def readings")).toContain("2/5");
  });

  await test.step("a click saves, runs that day again, and marks the line that fails", async () => {
    await editor.replaceLine("count = 24", "count = 24 // 0");
    await editor.clickLens("def readings", "Materialize");
    await expect(editor.statusBar).toContainText("readings 2024-03-02 failed");
    await expect.poll(() => editor.inlineMessage("24 // 0")).toContain("ZeroDivisionError");
    await expect(editor.squiggles).toHaveCount(1);
    await expect(node(/^readings: failed/)).toBeVisible();
  });

  await test.step("one key runs the repair", async () => {
    await editor.replaceLine("count = 24 // 0", "count = 25");
    await expect(editor.squiggles).toHaveCount(0);
    await editor.page.keyboard.press("Shift+Alt+M");
    await expect(editor.statusBar).toContainText("readings 2024-03-02 succeeded");
    expect(editor.read("2024-03-02.txt")).toBe("25");
  });

  await test.step("the catalogue runs an asset, and the run list tells a failed check", async () => {
    await expect(editor.row("Catalogue", "readings")).toContainText("materialized, 2/5");
    await expect(editor.row("Catalogue", "totals")).toBeVisible();
    await expect(editor.row("Catalogue", "io_manager")).toBeVisible();
    await editor.rowAction(editor.row("Catalogue", "never run"), "Run");
    await expect(editor.rows("Runs")).toContainText([
      "succeeded, 1 check failed",
      "2024-03-02succeeded",
      "2024-03-02failed",
      "2024-03-02succeeded",
      "2024-03-05succeeded",
    ]);
    expect(editor.read("total.txt")).toBe("49");
  });

  await test.step("the Testing view shows that check, and runs it alone", async () => {
    await editor.activity("Testing").click();
    const tests = editor.page.locator(".test-explorer");
    await expect(tests.getByRole("treeitem", { name: /^total \(Failed\)/ })).toBeVisible();
    editor.write("total.txt", "48");
    await editor.command("Test: Run All Tests");
    await expect(tests.getByRole("treeitem", { name: /^total \(Passed\)/ })).toBeVisible();
    expect(editor.read("total.txt")).toBe("48");
  });

  await test.step("a key that follows an edit counts, though the last launch still loads", async () => {
    editor.write("shut", "");
    await editor.command("Daglens: Materialize Assets…");
    await expect(editor.choice("total")).toBeVisible();
    await editor.pickerInput.fill("total");
    await editor.pickerInput.press("Enter");
    await expect.poll(() => editor.read("waiting")).toBe("");
    await editor.replaceLine("str(hours)", 'Path("edited.txt").write_text(str(hours))');
    await editor.page.keyboard.press("Shift+Alt+M");
    await expect.poll(() => editor.read("definitions.py")).toContain("edited.txt");
    rmSync(join(editor.folder, "shut"));
    await expect.poll(() => editor.read("edited.txt")).toBe("49");
  });

  await expect(editor.notifications).toHaveCount(0);
});
