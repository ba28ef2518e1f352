import { expect, test } from "./harness/fixtures.ts";

const definitions = `from pathlib import Path

import dagster as dg

Path("imported").touch()


@dg.asset
def orders(): ...
`;

test("a folder sees nothing of Daglens until it has Dagster code", async ({ open }) => {
  const editor = await open({ "tool.py": "import sys\n" });
  await editor.openFile("tool.py");
  await editor.command("Developer: Show Running Extensions");
  const running = editor.page.locator(".runtime-extensions-editor .extension", {
    hasText: "Daglens",
  });
  await expect(running).toContainText("Activation");

  await expect(editor.statusBar).toBeHidden();
  await expect(editor.activity("Daglens")).toBeHidden();
  await expect(editor.activity("Testing")).toBeHidden();
  await editor.search(">Daglens");
  const offered = editor.page.locator(".quick-input-list .label-name", { hasText: "Daglens" });
  await expect(offered).toHaveText(["Daglens: Check Setup", "Daglens: Get Started"]);

  editor.write("definitions.py", definitions);
  await editor.openFile("definitions.py");
  await expect(editor.statusBar).toHaveText("Daglens");
  await expect(editor.activity("Daglens")).toBeVisible();
  await expect.poll(() => editor.lensText("def orders")).toContain("Materialize");
  expect(editor.read("imported")).toBeUndefined();
});

test("an untrusted folder is analysed, and runs only once it is trusted", async ({ open }) => {
  const editor = await open({ "definitions.py": definitions }, { trusted: false });
  await editor.openFile("definitions.py");
  await expect(editor.statusBar).toHaveText("Running is off");
  await editor.command("Daglens: Show Lineage");
  await expect(editor.sidePanel.getByRole("treeitem", { name: /^orders/ })).toBeVisible();
  await expect(editor.row("Catalogue", "orders")).toBeVisible();
  await expect(editor.lenses.filter({ hasText: /Materialize|Debug/ })).toHaveCount(0);
  expect(editor.read("imported")).toBeUndefined();

  // The key says why it runs nothing.
  await editor.goTo("def orders");
  await editor.page.keyboard.press("Shift+Alt+M");
  await expect(editor.choice("orders")).toBeVisible();
  await editor.pickerInput.press("Enter");
  await expect(editor.notification("this folder is not trusted")).toBeVisible();

  await editor.statusBar.click();
  await editor.grantTrust();
  await expect(editor.statusBar).toHaveText("Daglens");
  await editor.clickLens("def orders", "Materialize");
  await expect(editor.statusBar).toContainText("orders succeeded");
  expect(editor.read("imported")).toBe("");
});
