import { expect, test } from "./harness/fixtures.ts";

const definitions = `import dagster as dg
from rates import convert

days = dg.StaticPartitionsDefinition(["mon", "tue", "wed"])


@dg.asset(partitions_def=days)
def orders():
    return convert(10)


@dg.asset(deps=[orders])
def revenue() -> None: ...
`;

const rates = `def unused():
    return 0


def convert(amount):
    return amount * 2
`;

test("typing in a helper outdates what it reaches, and the reason leads back to it", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions, "rates.py": rates });
  const reason = "rates.py: convert was edited";
  await editor.openFile("definitions.py");
  for (const asset of ["orders", "revenue"]) {
    await editor.clickLens(`def ${asset}`, "Materialize");
    await expect.poll(() => editor.lensText(`def ${asset}`)).toContain("succeeded");
  }

  await editor.openFile("rates.py");
  await editor.replaceLine("return amount * 2", "return amount * 3");
  await editor.openFile("definitions.py");
  await expect.poll(() => editor.lensText("def orders")).toContain(reason);
  await expect.poll(() => editor.lensText("def revenue")).toContain("orders is outdated");
  expect(editor.read("rates.py")).toBe(rates);
  await editor.clickLens("def orders", reason);
  await expect(editor.tab(/rates.py/)).toHaveAttribute("aria-selected", "true");

  await editor.command("Daglens: Show Partitions");
  const cell = editor.tabPage.getByRole("gridcell", { name: "orders wed" });
  await expect(cell).toHaveAccessibleName(/outdated$/);
  await cell.click();
  await editor.tabPage.getByRole("link", { name: reason }).click();
  await editor.replaceLine("return amount * 3", "return amount * 2");
  await editor.tab("Partitions").click();
  await expect(cell).toHaveAccessibleName(/materialized$/);

  await editor.tab(/rates.py/).click();
  await editor.replaceLine("return amount * 2", "return amount * 4");
  await editor.openFile("definitions.py");
  await editor.clickLens("def orders", "Materialize outdated");
  await expect.poll(() => editor.lensText("def revenue")).toContain("orders is newer");
  await editor.clickLens("def revenue", "Materialize outdated");
  await expect
    .poll(() => editor.lensText("def revenue"))
    .toMatch(/succeeded[\s|]*Materialize and compare$/);
});
