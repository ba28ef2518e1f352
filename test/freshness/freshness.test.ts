import { join } from "node:path";
import { expect, test } from "vitest";
import { freshnessAt, type Deadlines } from "../../common/model/freshness.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { Partitions } from "../partitions/driver.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const states = { PASS: "fresh", WARN: "due-soon", FAIL: "overdue" };

test("deadlines foretell the daemon's verdicts", async () => {
  const script = join(import.meta.dirname, "oracle.py");
  const printed = await project({}).runPython(script, join(root, "runner", "worker"), "60");
  const cases = JSON.parse(printed.split("\n").at(-1)!) as {
    policy: string;
    deadlines: Deadlines;
    verdicts: [number, keyof typeof states][];
  }[];
  expect(cases).toHaveLength(60);
  for (const { policy, deadlines, verdicts } of cases) {
    expect(
      verdicts.map(([at]) => [at, freshnessAt({ policy, ...deadlines }, at).state]),
      policy,
    ).toEqual(verdicts.map(([at, verdict]) => [at, states[verdict]]));
  }
});

test("freshness follows materializations, policies and wipes, and lasts with no Python", async () => {
  const it = project(
    definitions(`
      from datetime import timedelta
      note("imported")
      policy = dg.FreshnessPolicy.time_window(timedelta(hours=2), timedelta(minutes=90))

      @dg.asset(freshness_policy=policy)
      def orders() -> None: ...

      @dg.asset
      def plain() -> None: ...

      export = dg.AssetSpec("export", freshness_policy=policy)
      defs = dg.Definitions(assets=[orders, plain, export])
    `),
  );
  const freshness = async (asset: string) => (await new Partitions(it).status(asset))?.freshness;
  await it.keepRunner();
  await it.script(`
    import time, dagster as dg
    from dagster._core.test_utils import freeze_time
    for asset, minutes in (("orders", 180), ("export", 100)):
        with freeze_time(time.time() - minutes * 60):
            dg.DagsterInstance.get().report_runless_asset_event(dg.AssetMaterialization(asset))
  `);
  const { output } = await it.daglens("status");
  expect(output).toMatch(/^orders .* overdue since \d{4}-/m);
  expect(output).toMatch(/^export .* due soon, at \d{4}-/m);
  expect(await freshness("plain")).toBeUndefined();

  await it.run("orders");
  await expect.poll(() => freshness("orders")).toMatchObject({ state: "fresh" });
  it.edit("definitions.py", "timedelta(minutes=90)", "timedelta(minutes=110)");
  expect(JSON.parse((await it.daglens("status", "--json")).output)).toContainEqual(
    expect.objectContaining({
      asset: "export",
      latest: { at: expect.any(Number), foreignRun: "", metadata: {} },
      freshness: expect.objectContaining({
        state: "fresh",
        policy: "due every 2 h, with a warning after 110 min",
      }),
    }),
  );
  await it.succeed("wipe", "export", "--yes");
  expect((await freshness("export"))?.state).toBe("unknown");

  const before = await freshness("orders");
  await it.stopRunner();
  it.remove("out.txt");
  expect(await freshness("orders")).toEqual({ ...before, state: "fresh" });
  expect(it.notes()).toEqual([]);
});
