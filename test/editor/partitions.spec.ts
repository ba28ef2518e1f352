import { expect, test } from "./harness/fixtures.ts";

const definitions = `from pathlib import Path

import dagster as dg

days = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-13")


@dg.asset(partitions_def=days)
def orders(context) -> None:
    if context.partition_key == "2024-01-03" and not Path("mended").exists():
        print("reading the export of", context.partition_key)
        raise ValueError("the export is cut short")


@dg.asset(deps=[orders])
def revenue() -> None: ...
`;

test("a drag over the matrix starts a backfill, and a red cell leads to its log", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions });
  await editor.command("Daglens: Show Partitions");
  const page = editor.tabPage;
  const cell = (day: string) => page.getByRole("gridcell", { name: `orders 2024-01-${day}` });
  await expect(cell("12")).toHaveAccessibleName(/missing$/);

  await cell("02").dragTo(cell("04"));
  const dialog = page.getByRole("dialog", { name: "Backfill" });
  await dialog.getByRole("checkbox", { name: "revenue, once" }).click();
  // Escape closes a list that is open, and leaves the dialog as it was.
  const filter = dialog.getByRole("combobox", { name: "Which partitions" });
  await filter.click();
  await filter.press("Escape");
  await expect(filter).toHaveAttribute("aria-expanded", "false");
  await expect(dialog.getByRole("listitem")).toHaveText([
    "orders 2024-01-02...2024-01-04 in 3 runs",
    "revenue once",
  ]);
  await dialog.getByRole("button", { name: "Start" }).click();

  const progress = page.getByRole("status", { name: "Backfill" });
  await expect(progress).toContainText("Backfill failed");
  await expect(progress).toContainText("2 of 4 runs succeeded, 1 failed, 1 blocked");
  await expect(editor.backfillStatus).toHaveText("Backfill failed, 2/4 succeeded");
  await expect(cell("01")).toHaveAccessibleName(/missing$/);
  await expect(cell("02")).toHaveAccessibleName(/materialized$/);
  await expect(cell("03")).toHaveAccessibleName(/failed$/);

  await cell("03").click();
  const history = page.getByRole("dialog", { name: "orders 2024-01-03" });
  await expect(history).toContainText("ValueError: the export is cut short");
  await history.getByRole("link", { name: "Log of run" }).click();
  await expect(editor.tabPage.getByText("reading the export of 2024-01-03").first()).toBeVisible();

  editor.write("mended", "");
  await editor.tab("Partitions").click();
  await progress.getByRole("button", { name: "Retry failed" }).click();
  await expect(progress).toContainText("4 of 4 runs succeeded");
  await expect(editor.backfillStatus).toBeHidden();
  await expect(cell("03")).toHaveAccessibleName(/materialized$/);

  // The second time, the command asks for the very page that is on show.
  const close = dialog.getByRole("button", { name: "Close" });
  for (const leave of [() => close.click(), () => filter.press("Escape")]) {
    await editor.command("Daglens: Backfill…");
    await leave();
    await expect(dialog).toBeHidden();
  }
});
