import { expect, test } from "./harness/fixtures.ts";

const definitions = `import os
import dagster as dg

@dg.sensor(job_name="load", minimum_interval_seconds=1)
def new_file(context):
    """Loads each CSV file that turns up."""
    files = sorted(name for name in os.listdir() if name.endswith(".csv"))
    context.update_cursor(str(len(files)))
    return [dg.RunRequest(name, tags={"file": name}) for name in files] or dg.SkipReason("No files.")

sensors = [new_file]

@dg.schedule(job_name="load", cron_schedule="30 2 29 2 *", execution_timezone="Europe/Berlin")
def leap_day():
    return dg.RunRequest(tags={"file": "calendar"})

@dg.asset
def loaded(context):
    with open("loaded.txt", "a") as log:
        log.write(context.run.tags["file"] + " ")

@dg.asset(automation_condition=dg.AutomationCondition.eager())
def report(loaded): ...

load = dg.define_asset_job("load", [loaded])
defs = dg.Definitions(assets=[loaded, report], jobs=[load], schedules=[leap_day], sensors=sensors)
`;

test("a sensor is tested, turned on, and resumed when the folder is opened again", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions, "first.csv": "" });
  const { tabPage, triggerStatus } = editor;
  await editor.openFile("definitions.py");
  const next = /next \d+-02-29 02:30 Europe\/Berlin/;
  await expect(editor.lenses.filter({ hasText: next })).toBeVisible();

  await editor.clickLens("def new_file", "Test tick");
  await expect(tabPage.getByRole("status", { name: "Test tick" })).toContainText(
    "would launch 1 run",
  );
  await expect(tabPage.getByRole("listitem", { name: /^default_automation/ })).toContainText(
    "Coversreport",
  );
  expect(editor.read("loaded.txt")).toBeUndefined();

  // A card that an edit takes away comes back with its ticks, and does not test again.
  const toggle = tabPage.getByRole("switch", { name: "new_file" });
  await editor.replaceLine("sensors = [", "sensors = []");
  await expect(toggle).toBeHidden();
  await editor.replaceLine("sensors = [", "sensors = [new_file]");
  await expect(toggle).toBeVisible();
  await expect(tabPage.getByRole("status", { name: "Test tick" })).toBeHidden();

  await toggle.click();
  await expect(triggerStatus).toHaveText("1 on while open");
  await expect.poll(() => editor.read("loaded.txt")).toBe("first.csv ");
  await expect(tabPage.getByRole("list", { name: "Ticks" })).toContainText("1 run launched");

  await editor.reload();
  await expect(triggerStatus).toHaveText("Resume 1 paused");
  editor.write("second.csv", "");
  await triggerStatus.click();
  await expect.poll(() => editor.read("loaded.txt")).toBe("first.csv second.csv ");

  await editor.clickLens("def new_file", "turn off");
  await expect(triggerStatus).toBeHidden();
});
