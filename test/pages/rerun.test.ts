import { test } from "vitest";
import { Workshop } from "../rerun/workshop.ts";
import { sharedProject } from "../support/fixtures.ts";
import { pagesOf } from "./fixtures.ts";
import { expect } from "./host.ts";

const shop = sharedProject({}, { kind: Workshop }) as Workshop;
const open = pagesOf(shop);

test("a run of what was outdated says why each asset ran or was passed over", async () => {
  await shop.begin(`
    @dg.asset
    def orders(): return [3, 4]
    @dg.asset
    def total(orders): return sum(orders)
    @dg.asset
    def report(total): return total * 10
    @dg.asset
    def staff(): return 2`);
  await shop.run("*");
  shop.change("[3, 4]", "[5, 2]");
  const { run } = await shop.outdated();
  const { tab } = await open({ kind: "run", root: shop.root, run: run! });
  await expect(tab.getByRole("treeitem", { name: "report: up to date" })).toBeVisible();
  await tab.getByRole("tab", { name: "Why each ran" }).click();
  await expect(tab.getByRole("list", { name: "Reasons" }).getByRole("listitem")).toHaveText([
    /^run\s*orders\s*definitions.py: orders was edited$/,
    /^run\s*total\s*orders was rebuilt/,
    /^skip\s*report\s*the data of total is unchanged$/,
    /^skip\s*staff\s*up to date$/,
  ]);
});
