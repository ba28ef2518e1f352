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

  await test.step("Debug stops at a breakpoint, with the step's real input, and restarts", async () => {
    await editor.goTo("answer.txt");
    await editor.page.keyboard.press("F9");
    await editor.clickLens("def doubled", "Debug");
    await editor.expand(editor.row("Variables", "Locals"));
    await expect(editor.row("Variables", "slow")).toContainText("21");
    await expect(editor.row("Variables", "answer")).toContainText("42");
    await expect(editor.row("Variables", "context")).toContainText("AssetExecutionContext");
    await expect(editor.stackFrames.first()).toContainText("doubled");
    expect(editor.read("answer.txt")).toBeUndefined();

    await editor.replaceLine("answer = slow * 2", "answer = slow * 3");
    await editor.page.getByRole("button", { name: /^Restart/ }).click();
    await expect(editor.row("Variables", "answer")).toContainText("63");
    expect(editor.read("answer.txt")).toBeUndefined();
    await expect(editor.notifications).toHaveCount(0);

    await editor.page.getByRole("button", { name: /^Continue/ }).click();
    await expect(editor.statusBar).toContainText("doubled succeeded");
    expect(editor.read("answer.txt")).toBe("63");
  });

  const crashRepeatedly = async (program: "language server" | "runner", times: number) => {
    for (let time = 0; time < times; time++) await editor.crash(program);
  };

  await test.step("the language server comes back, until it has crashed five times", async () => {
    await editor.replaceLine("def doubled", "def twice(slo: int):");
    await expect(editor.squiggles).toHaveCount(1);
    await editor.crash("language server");
    await editor.replaceLine("def twice", "def twice(slow: int):");
    await expect(editor.squiggles).toHaveCount(0);
    await editor.command("Daglens: Show Lineage");
    await expect(editor.row("Catalogue", "twice")).toContainText("never run");

    await crashRepeatedly("language server", 4);
    const messages = await editor.pastNotifications();
    await expect(messages).toContainText([
      "server keeps stopping",
      "server stopped, and was restarted",
    ]);
    await expect(messages).toHaveCount(2);
    await messages.getByRole("button", { name: "Restart" }).click();
    await expect.poll(() => editor.lensText("def slow")).toContain("Materialize");
  });

  await test.step("so does the runner, and the next run finds its history", async () => {
    await crashRepeatedly("runner", 5);
    const messages = await editor.pastNotifications();
    await expect(messages).toContainText([
      "runner keeps stopping",
      "runner stopped, and was restarted",
    ]);
    await editor.clickLens("def twice", "Materialize");
    await expect(editor.rows("Runs")).toContainText([
      "twicesucceeded",
      "doubledsucceeded",
      "doubledcanceled",
      "slowsucceeded",
    ]);
    await expect(await editor.pastNotifications()).toHaveCount(3);
  });
});
