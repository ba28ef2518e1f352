import { existsSync } from "node:fs";
import { join } from "node:path";
import { installerEnvironment } from "../install/stand-in-index.ts";
import { expect, test, type Editor } from "./harness/fixtures.ts";
import { patience } from "./harness/patience.ts";

function stepOf(editor: Editor, title: string) {
  return editor.page.locator(".getting-started-step", { hasText: title });
}

/** Opens a step of the walkthrough, and presses its button. */
async function take(editor: Editor, title: string, button: string) {
  const step = stepOf(editor, title);
  await expect(async () => {
    await step.getByText(title, { exact: true }).click();
    await expect(step.getByRole("button", { name: button })).toBeVisible({ timeout: 5_000 });
  }).toPass({ timeout: 2 * patience });
  await step.getByRole("button", { name: button }).click();
}

test("the walkthrough takes an empty folder to a materialized asset", async ({ open, server }) => {
  const env = installerEnvironment(join(server.home, "index"));
  const editor = await open({}, { settings: { "daglens.python": "", "daglens.env": env } });
  const environment = join(editor.folder, ".venv");
  await editor.command("Daglens: Get Started");
  await expect(stepOf(editor, "Write a pipeline")).toBeVisible();

  await test.step("a pipeline", async () => {
    await expect(editor.tabPage.getByText("makes one piece of data")).toBeVisible();
    await take(editor, "Write a pipeline", "Create definitions.py");
    await expect.poll(() => editor.lensText("def orders")).toContain("Materialize");
  });

  await test.step("running with no Dagster offers it, and Escape installs nothing", async () => {
    await editor.clickLens("def orders", "Materialize");
    const error = editor.notification("Dagster is not installed");
    await error.getByRole("button", { name: "Create Environment" }).click();
    await expect(editor.choice("Dagster")).toContainText("-m venv .venv");
    await editor.pickerInput.press("Escape");
    await expect(editor.pickerInput).toBeHidden();
    expect(existsSync(environment)).toBe(false);
  });

  await test.step("an environment", async () => {
    await take(editor, "Get a Python with Dagster", "Create Environment");
    await editor.choice("Dagster").click();
    // A click meanwhile waits for the environment.
    await expect(editor.notification("Installing Dagster")).toBeVisible();
    await editor.clickLens("def revenue", "Materialize");
    await expect(editor.notification("Dagster is installed in .venv")).toBeVisible();
    expect(editor.read(".vscode/settings.json")).toBeUndefined();
  });

  await test.step("a run that lacks its input offers to build it", async () => {
    const offer = editor.notification("revenue needs orders, which has never been materialized");
    await offer.getByRole("button", { name: "Materialize with Upstream" }).click();
    await expect(editor.statusBar).toContainText(/orders, revenue succeeded/);
  });

  await test.step("the doctor", async () => {
    await take(editor, "If something is wrong", "Check Setup");
    await expect(editor.tabPage.getByText("No problems found.")).toBeVisible();
    await expect(editor.tabPage.getByRole("row", { name: /^Interpreter/ })).toContainText(
      environment,
    );
  });

  await test.step("the user's own file is never replaced", async () => {
    editor.write("definitions.py", "# Mine\n");
    await editor
      .tab("Welcome")
      .or(editor.tab(/Walkthrough/))
      .click();
    await take(editor, "Write a pipeline", "Create definitions.py");
    await expect(editor.notification("left as it is")).toBeVisible();
    expect(editor.read("definitions.py")).toBe("# Mine\n");
  });
});
