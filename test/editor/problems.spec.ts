import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { testPython } from "../../scripts/setup/python.ts";
import { expect, test } from "./harness/fixtures.ts";

const definitions = `from pathlib import Path

import dagster as dg
import not_installed


class Greeting(dg.Config):
    name: str


@dg.asset
def hello(config: Greeting):
    Path("hello.txt").write_text(f"Hello, {config.name}")
`;

test("each thing that stops a run is one message, with a way out", async ({ open }) => {
  const settings = { "daglens.python": "missing/python" };
  const editor = await open({ "definitions.py": definitions }, { settings });
  execFileSync(testPython(), ["-m", "venv", "--without-pip", join(editor.folder, "bare")]);
  await editor.openFile("definitions.py");

  const meet = async (message: RegExp, wayOut: string) => {
    await editor.clickLens("def hello", "Materialize");
    await expect(editor.notifications).toHaveText([message]);
    await editor.notifications.getByRole("button", { name: wayOut }).click();
  };
  const chooseInterpreter = async (python: string) => {
    await editor.pickerInput.fill(python);
    await editor.pickerInput.press("Enter");
    await expect.poll(() => editor.read(".vscode/settings.json")).toContain(python);
  };

  await test.step("no Python", async () => {
    await meet(/missing\/python cannot be started/, "Select Interpreter");
    // An environment's folder stands for its interpreter.
    await chooseInterpreter("bare");
  });

  await test.step("no Dagster", async () => {
    await meet(/Dagster is not installed for .*bare\/bin\/python/, "Select Interpreter");
    await chooseInterpreter(testPython());
  });

  await test.step("an import error", async () => {
    await meet(/did not load.*No module named 'not_installed'/, "Go to Line");
    await expect(editor.page.locator('[id="status.editor.selection"]')).toHaveText("Ln 4, Col 1");
    await expect.poll(() => editor.inlineMessage("not_installed")).toContain("ModuleNotFoundError");
    await editor.replaceLine("import not_installed", "# repaired");
  });

  await test.step("missing config opens the form, and is remembered after that", async () => {
    await editor.clickLens("def hello", "Materialize");
    const field = (name: string) => editor.tabPage.getByRole("textbox", { name, exact: true });
    await field("name").fill("Ada");
    // A second click brings the form up to date with the code, and keeps what was typed.
    await editor.replaceLine("name: str", 'name: str; mark: str = ""');
    await editor.clickLens("def hello", "Materialize");
    await expect(field("mark")).toBeVisible();
    await expect(field("name")).toHaveValue("Ada");
    await editor.tabPage.getByRole("button", { name: "Launch", exact: true }).click();
    await expect(editor.statusBar).toContainText("hello succeeded");
    expect(editor.read("hello.txt")).toBe("Hello, Ada");

    await editor.replaceLine("hello.txt", 'Path("again.txt").write_text(config.name)');
    await editor.clickLens("def hello", "Materialize");
    await expect.poll(() => editor.read("again.txt")).toBe("Ada");

    // The open form follows an edit, and a field that has gone does not hold it up.
    await editor.tab("Launch hello").click();
    await field("mark").fill("!");
    await editor.replaceLine("name: str", "name: str; times: int = 1");
    await editor.tabPage.getByRole("button", { name: "Update the form" }).click();
    await field("times").fill("2");
    await expect(editor.tabPage.getByText("ops.hello.config.mark: !")).toBeVisible();
    await editor.tabPage.getByRole("button", { name: "Launch", exact: true }).click();
    await expect(editor.tabPage.getByRole("status", { name: "Outcome" })).toHaveText("succeeded");

    // A click whose remembered config no longer fits opens the form, which says what it left out.
    await editor.tab("Launch hello").click({ button: "middle" });
    await editor.replaceLine("name: str", "name: str  # and nothing else");
    await editor.clickLens("def hello", "Materialize");
    await expect(editor.tabPage.getByText("ops.hello.config.times: 2")).toBeVisible();
    await expect(field("name")).toHaveValue("Ada");
    await expect(editor.notifications).toHaveCount(0);
  });
});
