/** Correcting the record through the command line, with Dagster's own view of it as the oracle. */
import { describe, expect, test } from "vitest";
import { Partitions } from "../partitions/driver.ts";
import { sharedProject } from "../support/fixtures.ts";
import { daglensCommand, definitions } from "../support/project.ts";

const source = definitions(`
  import pathlib, time

  customers, shops, sites, feeds = (
      dg.DynamicPartitionsDefinition(name=name) for name in ("customers", "shops", "sites", "feeds")
  )
  days = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-05")

  @dg.asset(partitions_def=customers)
  def invoices(context) -> None:
      assert context.partition_key != "broke"

  @dg.asset(partitions_def=dg.MultiPartitionsDefinition({"day": days, "shop": shops}))
  def sales() -> None: ...

  @dg.asset(partitions_def=feeds)
  def slow() -> None:
      while pathlib.Path("hold").exists():
          time.sleep(0.05)

  @dg.asset(partitions_def=sites)
  def visits() -> None: ...

  @dg.asset(partitions_def=days, key_prefix="shop")
  def orders() -> None: ...

  @dg.asset
  def total() -> None: ...

  @dg.asset
  def kept() -> None: ...

  @dg.asset_check(asset=total)
  def is_positive():
      return dg.AssetCheckResult(passed=False)

  @dg.asset_check(asset="ledger")
  def is_balanced():
      return dg.AssetCheckResult(passed=True)

  export = dg.AssetSpec("export", partitions_def=days)
  defs = dg.Definitions(
      assets=[invoices, sales, slow, visits, orders, total, kept, export, dg.AssetSpec("ledger")],
      asset_checks=[is_positive, is_balanced],
  )
`);

export function testCorrections(environment: string) {
  describe(environment, () => {
    const it = sharedProject(source, { environment });
    const partitions = new Partitions(it);

    async function json(...args: string[]) {
      await it.keepRunner();
      const { code, output } = await it.daglens(...args, "--json");
      expect(code, output).toBe(0);
      return JSON.parse(output);
    }
    const inDagster = async (expression: string) =>
      JSON.parse(
        await it.script(`
          import json, dagster as dg
          instance, key = dg.DagsterInstance.get(), dg.AssetKey.from_user_string
          checked = lambda asset, name: len(instance.event_log_storage.get_asset_check_execution_history(dg.AssetCheckKey(key(asset), name), 9))
          print(json.dumps(${expression}))
        `),
      );
    const run = (asset: string, key: string) =>
      it.run({ selection: { kind: "query", query: asset }, partition: { kind: "key", key } });

    test("dynamic partitions are added, run and deleted", async () => {
      await it.keepRunner();
      expect(await it.daglens("materialize", "invoices", "--latest")).toEqual({
        code: 2,
        output: expect.stringContaining(
          "none has been added to customers. Add one with `daglens partitions add NAME KEY`.",
        ),
      });
      await json("partitions", "add", "customers", "acme");
      expect(await json("partitions", "add", "invoices", "a|b", "acme", "broke", "a|b")).toEqual({
        set: "customers",
        added: ["a|b", "broke"],
        existing: ["acme"],
      });
      expect((await partitions.status("invoices"))?.partitions?.total).toBe(3);
      await run("invoices", "acme");
      await run("invoices", "broke");

      const unasked = await it.daglens("partitions", "delete", "customers", "broke", "a|b");
      expect(unasked.code).toBe(2);
      expect(unasked.output).toMatch(/invoices loses 2 partitions, 0 of them mat.*add --yes/s);
      expect(await partitions.matrix("invoices")).toEqual({ invoices: "█.x" });

      await json("partitions", "delete", "customers", "broke", "--yes");
      // The lens would otherwise say "failed", and offer to run what is gone.
      expect(await partitions.status("invoices")).toMatchObject({
        attempt: { state: "succeeded", partition: "acme" },
        partitions: { total: 2, materialized: 1 },
      });
      expect(await inDagster(`instance.get_dynamic_partitions("customers")`)).toEqual([
        "acme",
        "a|b",
      ]);
    });

    test("a dynamic dimension takes its share of the keys with it", async () => {
      await json("partitions", "add", "sales", "east", "west");
      await json("report", "sales", "--partition", "2024-01-02|west");
      expect(await json("partitions", "delete", "shops", "west", "--dry-run")).toEqual({
        set: "shops",
        keys: ["west"],
        assets: [{ asset: "sales", partitions: 4, materialized: 1 }],
      });
      expect(await json("partitions")).toContainEqual(
        expect.objectContaining({ name: "shops", keys: ["east", "west"], assets: ["sales"] }),
      );
    });

    test("a report reaches both stores, and a wipe clears both", async () => {
      const range = ["--partition-range", "2024-01-02...2024-01-03"];
      await json("report", "shop/orders", ...range, "--metadata", '{"rows": 49}');
      await json("report", "export", "--partition", "2024-01-01");
      await json("report", "kept");
      await it.run("total");
      const ledger = { asset: "ledger" as never, name: "is_balanced" };
      await it.run({ selection: { kind: "checks", checks: [ledger] } });
      expect(await partitions.matrix("shop/orders")).toEqual({ "shop/orders": ".██." });
      expect(await partitions.status("shop/orders")).toMatchObject({
        latest: { partition: "2024-01-03", metadata: { rows: { kind: "number", value: 49 } } },
      });
      const record = `[sorted(instance.get_materialized_partitions(key("shop/orders"))),
        [a for a in ("export", "kept", "total") if instance.get_latest_materialization_event(key(a))],
        checked("total", "is_positive"), checked("ledger", "is_balanced")]`.replaceAll("\n", "");
      expect(await inDagster(record)).toEqual([
        ["2024-01-02", "2024-01-03"],
        ["export", "kept", "total"],
        1,
        1,
      ]);

      const chosen = ['["shop", "orders"]', "total+", "export", "ledger", "visits"];
      expect(await json("wipe", ...chosen, "--noprompt")).toMatchObject([
        { asset: "export", materializations: 1 },
        { asset: "ledger", materializations: 0, checkResults: 1 },
        { asset: "shop/orders", materializations: 2, partitions: 2 },
        { asset: "total", materializations: 1, checkResults: 1 },
      ]);
      expect(await inDagster(record)).toEqual([[], ["kept"], 0, 0]);
      expect(await partitions.matrix("shop/orders,total,kept")).toEqual({
        "shop/orders": "....",
        total: ".",
        is_positive: ".",
        kept: "█",
      });
      for (const asset of ["total", "ledger", "export"]) {
        const { latest, attempt, checks } = (await partitions.status(asset))!;
        expect([latest, attempt, checks], asset).toEqual([undefined, undefined, []]);
      }
      expect(await json("wipe", "total", "ledger")).toEqual([]);
      await json("report", "total");
      expect((await partitions.status("total"))?.latest).toBeDefined();
    });

    test("in a terminal a wipe asks first, and needs no code for a key that is on record", async () => {
      await it.keepRunner();
      await inDagster(`instance.report_runless_asset_event(dg.AssetMaterialization("old")) and 0`);
      const answering = (answer: string) =>
        it.script(
          `
          import os, pty, sys
          pid, terminal = pty.fork()
          if pid == 0:
              os.execv(sys.argv[2], sys.argv[2:])
          heard = b""
          try:
              while True:
                  heard += os.read(terminal, 999)
                  if heard.endswith(b"[y/N] "):
                      os.write(terminal, sys.argv[1].encode() + b"\\n")
          except OSError:
              print(heard.decode(), os.WEXITSTATUS(os.waitpid(pid, 0)[1]))
          `,
          ...[answer, process.execPath, daglensCommand, "wipe", "old", "-m", "no_such_module"],
        );
      expect(await answering("")).toMatch(
        /^old loses 1 materialization.*Wipe the record of old\? .*Nothing was removed.\s+2$/s,
      );
      expect((await partitions.status("old"))?.latest).toBeDefined();
      expect(await answering("y")).toMatch(/Wiped old.\s+0$/);
      expect(await partitions.status("old")).toBeUndefined();
    });

    test("what a run is using is not removed", async () => {
      await json("partitions", "add", "feeds", "busy", "idle");
      it.write({ hold: "" });
      const id = await it.launch({
        selection: { kind: "query", query: "slow" },
        partition: { kind: "key", key: "busy" },
      });
      for (const command of ["wipe slow -y", "partitions delete feeds busy -y"]) {
        expect((await it.daglens(...command.split(" "))).output).toContain("slow is running");
      }
      await json("partitions", "delete", "feeds", "idle", "-y");
      it.remove("hold");
      await it.ended(id);
      expect(await partitions.matrix("slow")).toEqual({ slow: "█" });
    });

    test.for([
      ["partitions add custmers x", "Did you mean customers?"],
      ["partitions add total x", '"total" is not a set of dynamic partitions'],
      ["partitions add sites fine a...b", '"..." stands for a range'],
      ["partitions add shops a|b", '"|" separates dimensions'],
      ["partitions delete sites fine -y", 'sites has no partition "fine"'],
      ["report orders", "Did you mean shop/orders?"],
      ["report export", "Name a partition, such as 2024-01-04"],
      ["report export --partition 2024-02-01", "They go from 2024-01-01 to 2024-01-04"],
      ["report export --partition-range 2024-01-03...2024-01-01", "backwards"],
      ["report kept --partition x", "nothing in the selection is partitioned"],
      ["report visits", "none has been added to sites"],
      ["backfill visits --all", "none has been added to sites"],
      ["wipe totl -y", "Did you mean total?"],
      ["wipe -y", "Either name the assets"],
    ])("daglens %s is refused with: %s", async ([command, cause]) => {
      await it.keepRunner();
      expect(await it.daglens(...command!.split(" "))).toEqual({
        code: 2,
        output: expect.stringContaining(cause!),
      });
    });
  });
}
