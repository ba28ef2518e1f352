import { expect, test } from "./harness/fixtures.ts";

const definitions = `import dagster as dg

When = dg.AutomationCondition
regions = dg.StaticPartitionsDefinition(["east", "west"])

@dg.asset
def orders(): ...

@dg.asset(automation_condition=When.on_cron("0 */12 * * *"))
def customers(): ...

@dg.asset(deps=[orders], partitions_def=regions, automation_condition=When.eager())
def sales(): ...

@dg.asset(deps=[sales, customers], automation_condition=When.eager())
def report(): ...

load = dg.define_asset_job("load", [orders])

@dg.schedule(job=load, cron_schedule="0 2 * * *")
def nightly():
    with open("asked.txt", "a") as log:
        log.write("x")
    return dg.RunRequest()

@dg.sensor(job=load)
def new_file(): ...

defs = dg.Definitions(assets=[orders, customers, sales, report], schedules=[nightly], sensors=[new_file])
`;

test("a timeline shows what would run, takes suppositions, and waits after a reload", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions });
  const { tabPage } = editor;
  const button = (name: string | RegExp) => tabPage.getByRole("button", { name, exact: true });
  const runs = tabPage.getByRole("region", { name: "Runs" }).getByRole("listitem");
  await editor.openFile("definitions.py");
  await expect(editor.lenses.first()).toBeVisible();
  await editor.command("Daglens: Simulate Schedules and Conditions");
  await expect(button("nightly: 2 runs, off, played as if on")).toBeVisible();
  await expect(button("sales: 2 runs")).toBeVisible();
  await expect(tabPage.getByText("cannot be foreseen: new_file (off)")).toBeVisible();

  await button("Suppose").click();
  await tabPage.getByRole("combobox", { name: "Asset" }).fill("orders");
  const time = tabPage.getByRole("textbox", { name: "Time" });
  await time.fill("soon");
  await button("Simulate").click();
  await expect(tabPage.getByRole("alert")).toContainText('"soon" is not a time');
  await tabPage.getByText("Schedules and sensors").click();
  await tabPage.getByRole("checkbox", { name: "nightly" }).click();
  await time.fill("+3h");
  await time.press("Enter");
  await button("sales: 1 run").click();
  await expect(runs).toHaveText([/backfill of sales\[east, west\]/]);

  await editor.reload();
  await expect(tabPage.getByText("This page imports your code")).toBeVisible();
  expect(editor.read("asked.txt")).toBe("xx");
  await button("Simulate").click();
  await expect(button(/^nightly: 2 runs/)).toBeVisible();
});
