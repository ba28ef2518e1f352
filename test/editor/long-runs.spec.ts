import { expect, test } from "./harness/fixtures.ts";

const definitions = `import time
from pathlib import Path

import dagster as dg


@dg.asset
def slow():
    Path("started").touch()
    while not Path("go").exists():
        time.sleep(0.05)
    return 21


@dg.asset
def doubled(context: dg.AssetExecutionContext, slow: int):
    answer = slow * 2
    Path("answer.txt").write_text(str(answer))
`;

test("a run outlives a reload, a breakpoint is hit, and crashes heal", async ({ open }) => {
  const editor = await open({ "definitions.py": definitions });
  await editor.openFile("definitions.py");

  await test.step("a reload in mid-run keeps the run and its tab", async () => {
    await editor.clickLens("def slow", "Materialize");
    await expect.poll(() => editor.read("started")).toBeDefined();
    await expect(editor.statusBar).toContainText("slow running");
    await editor.statusBar.click();
    await expect(editor.tabPage.locator("body")).toContainText(/running/i);

    await editor.reload();
    await expect(editor.statusBar).toContainText("slow running");
    await expect(editor.tabPage.locator("body")).toContainText(/running/i);
    editor.write("go", "");
    await expect(editor.statusBar).toContainText("slow succeeded");
    await expect(editor.tabPage.locator("body")).toContainText(/succeeded/i);
    await editor.tab(/^Run /).click({ button: "middle" });
  });

  await test.step("Debug stops at a breakpoint, with the step's real input", async () => {
    await editor.goTo("answer.txt");
    await editor.page.keyboard.press("F9");
    await editor.clickLens("def doubled", "Debug");
    await editor.expand(editor.row("Variables", "Locals"));
    await expect(editor.row("Variables", "slow")).toContainText("21");
    await expect(editor.row("Variables", "answer")).toContainText("42");
    await expect(editor.row("Variables", "context")).toContainText("AssetExecutionContext");
    await expect(editor.stackFrames.first()).toContainText("doubled");
    expect(editor.read("answer.txt")).toBeUndefined();

    await editor.page.getByRole("button", { name: /^Continue/ }).click();
    await expect(editor.statusBar).toContainText("doubled succeeded");
    expect(editor.read("answer.txt")).toBe("42");
  });

  await test.step("the language server and the runner come back, with history", async () => {
    editor.crash("language-server");
    await expect(editor.notification("language server stopped, and was restarted")).toHaveCount(1);
    editor.crash("runner");
    await expect(editor.notification("runner stopped, and was restarted")).toHaveCount(1);

    await editor.replaceLine("def doubled", "def twice(slow: int):");
    await editor.command("Daglens: Show Lineage");
    await expect(editor.row("Catalogue", "twice")).toContainText("never run");
    await editor.clickLens("def twice", "Materialize");
    await expect(editor.rows("Runs")).toContainText([
      "twicesucceeded",
      "doubledsucceeded",
      "slowsucceeded",
    ]);
    await expect(await editor.pastNotifications()).toHaveCount(2);
  });
});
