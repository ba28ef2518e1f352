/** A check's verdict, an observation and a preview each say no more than is known. */
import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { describeResult } from "../../common/model/check-verdicts.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const shop = sharedProject(
  definitions(`
    import os
    def pass_or_raise():
        if os.path.exists("broken"): raise KeyError("amount")
        return dg.AssetCheckResult(passed=True)
    @dg.asset
    def orders(): ...
    @dg.asset_check(asset=orders)
    def alone(): return pass_or_raise()
    @dg.asset(check_specs=[dg.AssetCheckSpec("inline", asset="stock")])
    def stock():
        yield pass_or_raise()
        yield dg.Output(None)
    @dg.asset
    def unbuilt(): ...
    @dg.asset
    def audit(context): context.log_event(dg.AssetObservation("unbuilt"))
    @dg.asset(partitions_def=dg.StaticPartitionsDefinition(["north", "south"]))
    def sales(context): return [{"region": context.partition_key}]
    unchecked = dg.define_asset_job("unchecked", dg.AssetSelection.assets(orders).without_checks())
    defs = dg.Definitions([orders, stock, unbuilt, audit, sales], jobs=[unchecked], asset_checks=[alone])`),
);

async function statusOf(key: string) {
  const { calls } = await shop.runner();
  valueOf(await calls.refreshPartitions(shop.site));
  return (await calls.assetStatuses()).find((status) => status.key === key)!;
}

async function verdicts() {
  const checks = [...(await statusOf("orders")).checks, ...(await statusOf("stock")).checks];
  return checks.map((check) => [describeResult(check), check.error].join(" ").trim());
}

test.for([
  ["Daglens", () => shop.run("orders,stock")],
  [
    "Dagster",
    () => shop.dagster("asset", "materialize", "-f", "definitions.py", "--select", "orders,stock"),
  ],
] as const)("a check that raises under %s shows as errored", async ([, materialize]) => {
  shop.remove("broken");
  await shop.run("orders,stock");
  expect(await verdicts()).toEqual(["passed", "passed"]);
  shop.write({ broken: "" });
  await materialize().catch(() => undefined);
  expect(await verdicts()).toEqual(Array(2).fill("errored KeyError: 'amount'"));
  shop.remove("broken");
});

test("a verdict from before the latest build says so", async () => {
  await shop.run("orders,stock");
  await shop.run({ selection: { kind: "job", name: "unchecked" } });
  expect(await verdicts()).toEqual(["passed before the latest build", "passed"]);
  const { output } = await shop.daglens("status", "-f", "definitions.py", "orders");
  expect(output).toMatch(/alone .*passed before the latest build/);
});

test("an observation is marked, and never stands in for a build", async () => {
  await shop.run("audit");
  expect((await statusOf("unbuilt")).latest).toMatchObject({ observed: true });
  await shop.run("unbuilt");
  await shop.run("audit");
  expect((await statusOf("unbuilt")).latest).not.toHaveProperty("observed");
});

test("a preview names the partition that its rows are from", async () => {
  const selection = { kind: "query", query: "sales" } as const;
  await shop.run({ selection, partition: { kind: "key", key: "south" } });
  const { calls } = await shop.runner();
  const preview = valueOf(await calls.preview({ ...shop.site, asset: "sales" as AssetKey }));
  expect(preview).toMatchObject({ copy: { partition: "south" }, rows: [["south"]] });
});
