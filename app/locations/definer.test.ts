import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { definerOf, type Subject } from "./definer.ts";

const root = mkdtempSync(join(tmpdir(), "daglens-definer-"));
afterAll(() => rmSync(root, { recursive: true }));

function location(name: string, code: string): CodeLocation {
  const path = join(root, `${name}.py`);
  writeFileSync(path, `import dagster as dg\n${code}\n`);
  return { name, root, workingDirectory: root, target: { kind: "file", path } };
}

const shop = location(
  "shop",
  `@dg.asset(key_prefix="raw", group_name="sales")
def orders(): ...
@dg.asset
def calendar(): ...
nightly = dg.ScheduleDefinition(job=dg.define_asset_job("fetch"), cron_schedule="@daily")
defs = dg.Definitions(assets=[orders, calendar], schedules=[nightly])`,
);
const books = location(
  "books",
  `@dg.asset(deps=[["raw", "orders"]])
def revenue(): ...
@dg.asset
def calendar(): ...
defs = dg.Definitions(assets=[revenue, calendar, dg.AssetSpec(["raw", "orders"])])`,
);
const opaque = location("opaque", "import vendor\ndefs = dg.Definitions(assets=vendor.assets())");

function choice(among: CodeLocation[], name: string, kind: Subject["kind"] = "asset") {
  return definerOf(among, { kind, name }).then(
    (found) => found.name,
    (refusal: Error) => refusal.message,
  );
}

test.for([
  ["raw/orders", "shop"],
  ["revenue", "books"],
  ["+revenue", "books"],
  ['key:"raw/*"', "shop"],
  ["group:sales", "shop"],
  ["calendar", 'Several code locations have assets that match "calendar":'],
  ["raw/orders, revenue", ": shop, books."],
  ["raw/orders*", ": shop, books."],
  ["revenu", "There are: shop, books. Did you mean revenue?"],
] as const)("%s gives: %s", async ([selection, answer]) => {
  const found = await choice([shop, books], selection);
  if (answer.includes(" ")) expect(found).toContain(answer);
  else expect(found).toBe(answer);
});

test("jobs and schedules are found by name", async () => {
  expect(await choice([books, shop], "fetch", "job")).toBe("shop");
  expect(await choice([books, shop], "fetch_schedule", "schedule")).toBe("shop");
  expect(await choice([books, shop], "fetch", "sensor")).toMatch(/^None .* a sensor "fetch"/);
});

test("what cannot be read may hold a name that is nowhere else, and may match any pattern", async () => {
  expect(await choice([shop, opaque], "raw/orders")).toBe("shop");
  expect(await choice([shop, opaque], "invoices")).toBe("opaque");
  expect(await choice([shop, opaque], "*")).toMatch(/may have .*: shop, opaque\.$/);
});
