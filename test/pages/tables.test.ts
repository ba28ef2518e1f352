/** The table viewer, on real copies. */
import { readFileSync } from "node:fs";
import { beforeAll, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { sharedProject } from "../support/fixtures.ts";
import { pagesOf } from "./fixtures.ts";
import { expect } from "./host.ts";

const project = sharedProject({
  "definitions.py": readFileSync(new URL("tables.py", import.meta.url), "utf8"),
});
const open = pagesOf(project);
beforeAll(async () => {
  expect((await project.run("*")).summary.state).toBe("succeeded");
});

async function view(asset: string) {
  const { tab, copied } = await open(
    { kind: "preview", location: project.location, asset: asset as AssetKey },
    { width: 1400 },
  );
  const grid = tab.getByRole("grid");
  return {
    tab,
    grid,
    copied,
    head: (name: string) => grid.getByRole("columnheader", { name: new RegExp(`^${name} `) }),
    cell: (row: number, column: number) =>
      grid.locator(`[aria-rowindex="${row + 2}"] > [aria-colindex="${column + 2}"]`),
    active: grid.locator('[data-active="true"]'),
    foot: tab.locator("footer"),
    button: (name: string | RegExp) => tab.getByRole("button", { name }),
  };
}

test("each column has its profile, and cells stay text on the page and on the clipboard", async () => {
  const { tab, grid, head, cell, copied, foot } = await view("orders");
  await expect(head("weight")).toContainText(/float64.*\d+ distinct20 NaN/);
  await expect(head("city")).toContainText("category3 distinctno nulls");
  await expect(head("city").locator(".histogram > *")).toHaveCount(3);
  await expect(cell(1, 0)).toHaveText("1152921504606846977");
  await expect(cell(1, 2)).toHaveAccessibleName("not a number");
  const names = ["=1+1", "empty text", "null value", "two↵lines", "a⇥b", "<b>null</b>", "null"];
  for (const [row, name] of names.entries()) await expect(cell(row, 3)).toHaveAccessibleName(name);

  await cell(0, 3).click();
  await cell(8, 3).click({ modifiers: ["Shift"] });
  await expect(foot).toContainText("9 rows × 1 column selected");
  await grid.press("Control+c");
  await expect(foot).toContainText("Copied 9 cells");
  await cell(1, 0).hover();
  await tab.mouse.down();
  await cell(1, 2).hover();
  await tab.mouse.up();
  await tab.getByRole("button", { name: "Copy the selection" }).click();
  await expect(foot).toContainText("Copied 3 cells");
  expect(copied).toEqual([
    `'=1+1\n\n\n"two\nlines"\n"a\tb"\n<b>null</b>\nnull\n' 007\n${"x".repeat(3000)}`,
    expect.stringMatching(/^id\tcity\tweight\n'1152921504606846977\t\w+\tNaN$/),
  ]);

  await cell(8, 3).dblclick();
  await expect(tab.getByRole("region", { name: "Cell" }).locator("pre")).toHaveText(/^x{3000}$/);
});

test("rows are sorted and filtered, and a reload keeps both", async () => {
  const { tab, grid, head, cell, foot, button } = await view("orders");
  await cell(0, 0).click();
  for (const key of ["ArrowUp", "Enter", "Enter"]) await grid.press(key);
  await expect(head("id")).toHaveAttribute("aria-sort", "descending");
  await expect(cell(0, 0)).toHaveText("1152921504606847975");
  await expect(grid.getByRole("rowheader").first()).toHaveText("1000");

  await head("price").hover();
  await head("price").getByTitle("Filter and details").click();
  const value = tab.getByRole("textbox", { name: "Value" });
  await value.fill("cheap");
  await value.press("Enter");
  await expect(tab.getByRole("alert")).toContainText('needs a number, and "cheap" is not one');
  await value.fill("0.25");
  await value.press("Enter");
  await expect(foot).toContainText("11 of 1,000 rows");
  await expect(head("price")).toContainText("1 distinct");
  await button("Load again").click();
  await expect(cell(0, 0)).toHaveText("1152921504606847947");
  await button("Remove the filter price = 0.25").click();

  await tab.getByRole("textbox", { name: "Search all columns" }).fill("TWO");
  await expect(foot).toContainText("111 of 1,000 rows");
  await expect(head("note")).toContainText("1 distinct");
  await expect(head("paid").locator('[data-old="false"]')).toBeVisible();
  await head("paid")
    .getByTitle(/^false/)
    .click();
  await expect(button("Remove the filter paid = false")).toBeVisible();
  await expect(cell(0, 7)).toHaveText("false");
});

test("every one of millions of rows can be reached, by key, wheel and scroll bar", async () => {
  const { tab, grid, cell, active, foot } = await view("tall");
  await grid.press("Control+End");
  await expect(active).toHaveText("2999999");
  await expect(active).toBeInViewport({ ratio: 1 });
  await tab.getByRole("textbox", { name: "Go to row" }).fill("1,234,568");
  await tab.keyboard.press("Enter");
  await expect(active).toHaveText("1234567");
  await expect(grid).toHaveAttribute("aria-activedescendant", (await active.getAttribute("id"))!);

  const topRow = grid.getByRole("rowheader").first();
  await cell(1234570, 0).hover();
  await tab.mouse.wheel(0, 72);
  await expect(topRow).toHaveText("1234571");
  await grid.evaluate((element) => element.scrollTo({ top: element.scrollHeight }));
  await expect(cell(2999999, 0)).toHaveText("2999999");

  await grid.press("Control+a");
  await grid.press("Control+c");
  await expect(foot).toContainText("Nothing was copied: the limit for these columns is 100,000");
});

test("a wide table draws only the columns in view", async () => {
  const { grid, head, active } = await view("wide");
  await grid.press("Control+End");
  await expect(active).toHaveText("299599");
  await expect(head("w599")).toContainText("300 distinct");
  expect(await grid.getByRole("columnheader").count()).toBeLessThan(20);
});

test("a text is shown as it prints", async () => {
  const { tab } = await view("report");
  await expect(tab.locator("pre")).toHaveText("Dear all,\n<b>sales</b> are up.");
  await tab.getByRole("tab", { name: "Table" }).click();
  await expect(tab.getByRole("gridcell")).toBeInViewport();
});
