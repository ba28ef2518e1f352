/** What the editor says of a step's process: why it imports anew, and why it has not ended. */
import { expect, test } from "./harness/fixtures.ts";
import { RunView } from "./views/pages.ts";

const definitions = `import os
import threading
import time
from datetime import datetime

import dagster as dg

STARTED = datetime.now()


def upload():
    while not os.path.exists("uploaded"):
        time.sleep(0.05)


@dg.op
def extract():
    threading.Thread(target=upload, name="uploader").start()


@dg.op(ins={"after": dg.In(dg.Nothing)})
def report(): ...


@dg.job
def nightly():
    report(extract())
`;

test("a stalled process shows its stack, and the line that costs each step is marked", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions });
  const run = new RunView(editor.tabPage);
  await editor.openFile("definitions.py");
  await editor.clickLens("def nightly", "Run");
  await expect(editor.statusBar).toContainText("nightly");
  await editor.statusBar.click();

  await test.step("the run names the thread that it waits for", async () => {
    await expect(run.step("extract")).toHaveAccessibleName("extract: not ended");
    await expect(run.frame.getByText("its process has not ended").first()).toBeVisible();
    await expect(run.link("definitions.py:13")).toBeVisible();
    editor.write("uploaded", "");
    await expect(run.outcome).toHaveText("succeeded");
    await expect(run.step("extract")).toHaveAccessibleName("extract: succeeded");
  });

  await test.step("the run and the editor name the line", async () => {
    await run.showTab("Config and tags");
    await expect(
      run.frame.getByText(/calls datetime\.datetime\.now\(\).*costs each step/),
    ).toBeVisible();
    await run.link("definitions.py:8").click();
    await expect.poll(() => editor.inlineMessage("STARTED =")).toMatch(/each.step.import.anew/);
  });
});
