import { expect, test } from "./harness/fixtures.ts";

const definitions = `from datetime import timedelta

import dagster as dg


@dg.asset(partitions_def=dg.DynamicPartitionsDefinition(name="customers"))
def invoices() -> None: ...


@dg.asset(freshness_policy=dg.FreshnessPolicy.time_window(timedelta(hours=1)))
def rates() -> None: ...
`;

test("the record is corrected by hand, and the views follow", async ({ open }) => {
  const editor = await open({ "definitions.py": definitions });
  const { page } = editor;
  const answer = async (title: string, text: string) => {
    await expect(page.locator(".quick-input-title")).toContainText(title);
    await editor.pickerInput.fill(text);
    await page.keyboard.press("Enter");
  };
  const dialog = page.locator(".monaco-dialog-box");
  await editor.openFile("definitions.py");

  await editor.clickLens("def invoices", "Materialize");
  await editor.notification("none has been added").getByText("Add a Partition…").click();
  await answer("Add a partition to customers", "acme");
  await editor.pick("acme");
  await expect.poll(() => editor.lensText("def invoices")).toContain("1/1");

  await editor.command("Daglens: Delete Partitions…");
  await answer("Partitions to delete from customers", "acme");
  await expect(dialog).toContainText("invoices loses 1 partition, 1 of them materialized");
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => editor.lensText("def invoices")).toMatch(/Add a partition….*0\/0/);

  await editor.command("Daglens: Report a Materialization…");
  await editor.pick("rates");
  await answer("Report a materialization of rates", "loaded by hand");
  await expect.poll(() => editor.lensText("def rates")).toContain("fresh");
  await editor.activity("Daglens").click();
  const row = editor.row("Catalogue", "rates");
  await expect(row).toContainText("materialized, fresh");
  await expect(editor.row("Catalogue", "invoices")).toContainText("no partitions left");
  await expect(editor.sidePanel.getByText("fresh")).toBeVisible();

  await row.click({ button: "right" });
  await page.getByRole("menuitem", { name: "Wipe…" }).click({ delay: 200 });
  await expect(dialog).toContainText("rates loses 1 materialization");
  await dialog.getByRole("button", { name: "Wipe" }).click();
  await expect(row).toContainText("never run");
  await expect.poll(() => editor.lensText("def rates")).not.toContain("fresh");
});
