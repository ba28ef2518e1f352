import { test } from "vitest";
import { startComparing } from "../compare/driver.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { pagesOf } from "./fixtures.ts";
import { expect } from "./host.ts";

const project = sharedProject(
  definitions(`
    def rate(): return 1

    @dg.asset
    def bills():
        return [{"id": n, "<b>who</b>": f"=rider{n}", "due": n * rate()} for n in range(500)]

    @dg.asset
    def total(bills): return {"due": sum(bill["due"] for bill in bills)}`),
);
const open = pagesOf(project);

test("rows are read as they scroll in, are copied, and are matched anew by another key", async () => {
  await project.run("*");
  project.edit("definitions.py", "return 1", "return 2");
  const address = await startComparing(project, "*");
  const { tab, copied } = await open({ kind: "comparison", root: project.root, ...address });
  const summary = tab.getByRole("status").first();
  const cells = tab.getByRole("gridcell");
  await expect(summary).toHaveText("499 rows changed");

  await tab.getByRole("checkbox", { name: "Show unchanged columns" }).click();
  await cells.first().click();
  await tab.keyboard.press("Control+End");
  await expect(cells.last()).toHaveText("499 → 998");
  await tab.keyboard.press("Shift+Home");
  await tab.keyboard.press("Control+c");
  await expect.poll(() => copied).toEqual(["499\t'=rider499\t499\t998"]);

  await tab.getByRole("button", { name: "Take id out of the key" }).click();
  await expect(summary).toHaveText("499 rows added, 499 removed");
  await tab.getByRole("combobox").click();
  await tab.getByRole("option", { name: "<b>who</b>" }).click();
  await expect(cells.first()).toHaveText("=rider1");
  await tab.getByRole("tab", { name: "Columns" }).click();
  await expect(tab.getByRole("row", { name: "due" })).toContainText("0 to 499 → 0 to 998");

  await tab.getByRole("button", { name: "total" }).click();
  await expect(tab.locator("pre")).toHaveText(["- {'due': 124750}", "+ {'due': 249500}"]);
});
