import { expect, test } from "./harness/fixtures.ts";

const definitions = `import dagster as dg
import rates

RATE = rates.EURO


@dg.asset
def orders():
    raise ValueError("no orders")


@dg.asset
def prices(): ...


@dg.op
def send():
    raise OSError("no mail")


@dg.job
def mail():
    send()


defs = dg.Definitions(assets=dg.load_assets_from_current_module(), jobs=[mail])
`;

test("marks go with their cause, and lenses and restored tabs lead to one place", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions, "rates.py": "" });
  const node = (name: RegExp) => editor.sidePanel.getByRole("treeitem", { name });
  await editor.openFile("definitions.py");

  await test.step("an import error goes when another file repairs it", async () => {
    await editor.clickLens("def orders", "Materialize");
    await expect.poll(() => editor.inlineMessage("RATE =")).toContain("AttributeError");
    editor.write("rates.py", "EURO = 1\n");
    await expect(editor.squiggles).toHaveCount(0);
    await editor.command("Notifications: Clear All Notifications");
  });

  await test.step("a failure goes when its asset is renamed, and is back on undo", async () => {
    await editor.clickLens("def orders", "Materialize");
    await expect.poll(() => editor.inlineMessage("no orders")).toContain("ValueError");
    await editor.replaceLine("def orders", "def sales():");
    await expect(editor.squiggles).toHaveCount(0);
    await editor.replaceLine("def sales", "def orders():");
    await expect(editor.squiggles).toHaveCount(1);
  });

  await test.step("so does an op's", async () => {
    await editor.clickLens("def mail", "Run");
    await expect.poll(() => editor.inlineMessage("no mail")).toContain("OSError");
    await editor.replaceLine("@dg.op", '@dg.op(name="post")');
    await expect.poll(() => editor.inlineMessage("no mail")).toBe("");
    await editor.page.keyboard.press("ControlOrMeta+S");
  });

  await test.step("the Lineage lens shows its asset, wherever the cursor is", async () => {
    await editor.goTo("no orders");
    await editor.clickLens("def prices", "Lineage");
    await expect(node(/^prices/)).toHaveAttribute("aria-current", "true");
    await expect(editor.tab("prices")).toHaveCount(0);
    await editor.goTo("def orders");
    await expect(node(/^orders/)).toHaveAttribute("aria-current", "true");
  });

  await test.step("a restored tab that was never shown is not doubled", async () => {
    await editor.command("Daglens: Show Schedules and Sensors");
    await expect(editor.tabPage.locator("body")).toContainText(/schedules/i);
    await editor.statusBar.click();
    await expect(editor.tabPage.locator("body")).toContainText("no mail");
    await editor.reload();
    await expect(editor.tabPage.locator("body")).toContainText("no mail");
    await editor.command("Daglens: Show Schedules and Sensors");
    await expect(editor.tabPage.locator("body")).toContainText(/schedules/i);
    await expect(editor.tab("Schedules and Sensors")).toHaveCount(1);
    await expect(editor.tab(/^Run /)).toHaveCount(1);
  });
});
