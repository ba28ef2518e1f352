import { describe, expect, test } from "vitest";
import { testRandomReruns } from "../rerun/random-edits.ts";
import { testStories } from "../rerun/stories.ts";
import { Workshop } from "../rerun/workshop.ts";
import { componentProject, dbtComponent, dbtProject, rowsOf, withDbt } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";

for (const seed of [1, 2, 3]) testRandomReruns(60, seed);

describe("on the oldest Dagster", () => testStories("dagster-1.9"));

test("dbt builds only the models that changed, and their children", async () => {
  const table = '{{ config(materialized="table") }}';
  const models = {
    orders: `${table} select 2 as amount`,
    totals: `${table} select amount * 2 as total from {{ ref("orders") }}`,
    report: `${table} select total from {{ ref("totals") }}`,
    staff: `${table} select 3 as heads`,
  };
  const shop = project(
    {
      ...dbtProject(models),
      ...componentProject({ dbt: dbtComponent }),
      "dbt/models/schema.yml":
        "models: [{name: report, columns: [{name: total, tests: [not_null]}]}]",
    },
    { ...withDbt, kind: Workshop },
  ) as Workshop;
  const built = async () => {
    const command = shop.start(["materialize", "*", "--outdated"]);
    const code = await command.exit;
    const lines = command.output.matchAll(/^ {2}(?:materialized|check) (\w+)/gm);
    return { code, built: [...lines].map(([, name]) => name).sort() };
  };
  await shop.keepRunner();
  const check = "not_null_report_total";
  expect(await built()).toEqual({ code: 0, built: [check, "orders", "report", "staff", "totals"] });
  expect(await built()).toEqual({ code: 0, built: [] });

  shop.edit("dbt/models/totals.sql", "* 2", "* 3");
  expect(await built()).toEqual({ code: 0, built: [check, "report", "totals"] });
  expect(await rowsOf(shop, "report")).toEqual([["6"]]);

  shop.edit("dbt/models/totals.sql", "amount", "amout");
  shop.edit("dbt/models/staff.sql", "3", "4");
  expect(await built()).toEqual({ code: 1, built: ["staff"] });
  shop.edit("dbt/models/totals.sql", "amout", "amount");
  expect(await built()).toEqual({ code: 0, built: [check, "report", "totals"] });
  expect(await built()).toEqual({ code: 0, built: [] });
});
