/** What the editor shows while it imports. */
import { expect, test } from "./harness/fixtures.ts";
import { RunView } from "./views/pages.ts";

const definitions = `import os, time, dagster as dg

while not os.path.exists("ready"):
    time.sleep(0.05)


@dg.asset
def orders():
    print("first edition")
`;

test("an import shows in the lens, the status bar and the timeline", async ({ open }) => {
  const editor = await open({ "definitions.py": definitions });
  const run = new RunView(editor.tabPage);
  const importRow = run.frame.getByRole("note", { name: /^importing: / });
  await editor.openFile("definitions.py");
  await editor.clickLens("def orders", "Materialize");
  await expect(editor.statusBar).toContainText("Importing…");
  await expect.poll(() => editor.lensText("def orders")).toContain("importing");
  await editor.page.screenshot({ path: test.info().outputPath("importing.png") });

  editor.write("ready", "");
  await expect(editor.statusBar).toContainText("orders succeeded");
  await editor.statusBar.click();
  await expect(importRow).toBeVisible();
  await editor.page.screenshot({ path: test.info().outputPath("timeline.png") });
});
