import { expect, test } from "./harness/fixtures.ts";

const definitions = `import dagster as dg
import pandas as pd
from rates import fare

@dg.asset
def trips():
    return pd.DataFrame({"trip_id": range(1, 9), "minutes": [4, 12, 35, 8, 61, 29, 45, 3]})

@dg.asset
def fares(trips):
    return trips.assign(fare=trips.minutes.map(fare)).query("fare > 0")

@dg.asset
def takings(fares):
    return {"trips": len(fares), "total": float(fares.fare.sum())}
`;

const rates = `def fare(minutes):
    return 0.0 if minutes < 4 else 2.5
`;

test("an edited helper outdates its assets, and a comparison shows the cells that it changed", async ({
  open,
}, testInfo) => {
  const editor = await open({ "definitions.py": definitions, "rates.py": rates });
  const page = editor.tabPage;
  const shoot = (name: string) =>
    editor.page.screenshot({ path: testInfo.outputPath(`${name}.png`) });
  await editor.openFile("definitions.py");
  for (const asset of ["trips", "fares", "takings"]) {
    await editor.clickLens(`def ${asset}`, "Materialize");
    await expect.poll(() => editor.lensText(`def ${asset}`)).toContain("succeeded");
  }

  await editor.openFile("rates.py");
  await editor.replaceLine("return 0.0", "return 0.0 if minutes < 5 else 2.5 + minutes // 30");
  await editor.openFile("definitions.py");
  await expect.poll(() => editor.lensText("def fares")).toContain("rates.py: fare was edited");
  await expect.poll(() => editor.lensText("def takings")).toContain("fares is outdated");
  expect(await editor.lensText("def trips")).not.toMatch(/outdated|edited/);
  await shoot("outdated");

  await editor.clickLens("def fares", "Materialize and compare");
  await expect(page.getByText("3 rows changed, 1 removed")).toBeVisible();
  await expect(page.getByRole("group", { name: "Key" })).toContainText("trip_id");
  await expect(page.getByRole("gridcell")).toHaveText([
    ...["3", "2.5 → 3.5"],
    ...["5", "2.5 → 4.5"],
    ...["7", "2.5 → 3.5"],
  ]);
  await expect.poll(() => editor.lensText("def fares")).not.toContain("edited");
  await shoot("compared");
  await page.getByRole("tab", { name: "Removed (1)" }).click();
  await expect(page.getByRole("gridcell")).toHaveText(["1", "4", "2.5"]);
});
