import { expect, test } from "./harness/fixtures.ts";

const definitions = `import dagster as dg
open("imported.txt", "w").close()
When = dg.AutomationCondition
regions = dg.StaticPartitionsDefinition(["east", "west"])

@dg.asset
def orders(): ...

@dg.asset(deps=[orders], partitions_def=regions,
    automation_condition=When.eager())
def sales(context):
    open(f"{context.partition_key}.txt", "w").close()

defs = dg.Definitions(assets=[orders, sales])
`;

test("a condition is explained and turned on, and its asset follows its parent", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions });
  const { tabPage, page } = editor;
  await editor.openFile("definitions.py");
  await expect.poll(() => editor.lensText("def sales")).toContain("Why? (sensor off)");

  const hover = page.locator(".monaco-hover").filter({ visible: true });
  const hoverOnCondition = async () => {
    await editor.goTo("When.eager()");
    for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowLeft");
    await editor.command("Show or Focus Hover");
  };
  await hoverOnCondition();
  await expect(hover).toContainText("this imports your code");
  expect(editor.read("imported.txt")).toBeUndefined();
  await hover.getByText("Explain", { exact: true }).click();

  const sentence = tabPage.getByRole("status", { name: "Why" });
  await expect(sentence).toHaveText("sales west waits for an update of orders.");
  await expect(tabPage.getByRole("list", { name: "Condition" })).toContainText(
    "in_latest_time_window true for east, west",
  );
  await hoverOnCondition();
  await expect(hover).toContainText("sales west waits for an update of orders.");
  await expect(hover).toContainText("✗ eager");
  await page.keyboard.press("Escape");

  await tabPage.getByRole("link", { name: "Choose one" }).click();
  await tabPage.getByRole("button", { name: "Previous partition" }).click();
  await expect(sentence).toHaveText("sales east waits for an update of orders.");

  await tabPage.getByRole("button", { name: "Turn on" }).click();
  await expect.poll(() => editor.lensText("def sales")).toMatch(/Why\?(?! \()/);
  // The page follows the first tick by itself.
  await expect(tabPage.getByText(/^newly_missing false/)).toBeAttached();
  await editor.clickLens("def orders", "Materialize");
  await expect.poll(() => [editor.read("east.txt"), editor.read("west.txt")]).toEqual(["", ""]);
  // While the sensor is on, a hover needs no click to be up to date.
  await expect.poll(() => editor.lensText("def sales")).toContain("2/2");
  await hoverOnCondition();
  await expect(hover).toContainText("✗ missing");
  await page.keyboard.press("Escape");

  await tabPage.getByRole("link", { name: "default_automation_condition_sensor" }).click();
  await tabPage.getByRole("link", { name: "Reset…" }).click();
  await tabPage.getByRole("button", { name: "Reset" }).click();
  await expect(tabPage.getByText("It was reset.")).toBeVisible();
  await tabPage.getByTitle("Show the backfill").click();
  await expect(tabPage.getByRole("status", { name: "Backfill" })).toContainText("succeeded");

  await editor.clickLens("def sales", "Why?");
  await expect(sentence).toHaveText("sales west waits for an update of orders.");
});
