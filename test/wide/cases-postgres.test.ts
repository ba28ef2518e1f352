import { describe, expect, test } from "vitest";
import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";
import { project } from "../support/fixtures.ts";
import { postgresServer } from "../support/postgres.ts";
import { definitions } from "../support/project.ts";

const postgres = postgresServer();
const options = {
  environment: "postgres",
  instance: `storage:\n  postgres:\n    postgres_url: ${postgres.url}\n`,
};

// The cases need the database empty, and only they leave it so.
describe("in this order", { shuffle: false }, () => {
  testCases(caseFolders("runs", "isolation"), options);

  test("the run and its events are in Postgres", async () => {
    const shop = project(definitions("@dg.asset\ndef orders(): ..."), options);
    const { code, output } = await shop.daglens("materialize", "-f", "definitions.py", "orders");
    expect(code, output).toBe(0);
    expect(postgres.query("select status from runs")).toBe("SUCCESS");
    expect(
      postgres.query("select step_key from event_logs where dagster_event_type = 'STEP_SUCCESS'"),
    ).toBe("orders");
  });

  test("an event that is committed after a later one is still seen", async () => {
    const shop = project(definitions("@dg.asset\ndef orders(): ..."), options);
    await shop.script(`
    import dagster as dg
    for asset in ("early", "slow", "late"):
        dg.DagsterInstance.get().report_runless_asset_event(dg.AssetMaterialization(asset))`);
    const slow = `event_logs where asset_key = '["slow"]'`;
    postgres.query(`create table held as select * from ${slow}; delete from ${slow}`);
    const built = async () => {
      const { calls } = await shop.runner();
      await calls.refreshPartitions(shop.site);
      return (await calls.assetStatuses()).flatMap(({ key, latest }) => (latest ? key : []));
    };
    expect(await built()).toContain("late");
    expect(await built()).not.toContain("slow");
    postgres.query("insert into event_logs select * from held");
    expect(await built()).toContain("slow");
  });
});
