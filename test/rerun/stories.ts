/** What `--outdated` runs, for each way in which assets are defined, stored and launched. */
import { expect, test } from "vitest";
import { runQueueTag } from "../../common/model/remote.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { states } from "../support/project.ts";
import { Workshop } from "./workshop.ts";

const chain = `
  @dg.asset
  def orders(): return built("orders", [3, 4])
  @dg.asset
  def total(orders): return built("total", sum(orders))
  @dg.asset
  def report(total): return built("report", total * 10)
  @dg.asset
  def staff(): return built("staff", 2)`;

const inOneProcess = `
  defs = dg.Definitions([orders, total, report, staff], executor=dg.in_process_executor)`;

export function testStories(environment?: string) {
  const shop = sharedProject({}, { kind: Workshop, environment }) as Workshop;

  test.for([
    ["a process for each step", ""],
    ["one process", inOneProcess],
  ])("equal data stops a run in %s, and Dagster's record says so", async ([, definitions]) => {
    await shop.begin(chain + definitions);
    await shop.run("*");
    expect(await shop.outdated()).toMatchObject({ run: null, state: "up-to-date", built: "" });

    shop.change("[3, 4]", "[5, 2]");
    shop.change('"staff", 2', '"staff", 1 // 0');
    expect(await shop.outdated({ dryRun: true })).toMatchObject({
      run: null,
      built: "",
      why: { orders: "run outdated", total: "maybe upstream", report: "maybe upstream" },
    });
    const { built, why, run, state } = await shop.outdated();
    expect({ built, state }).toEqual({ built: "orders total", state: "failed" });
    expect(why).toMatchObject({ total: "run changed-input", report: "skip same-input" });
    expect(await shop.dagsterRecord(run!)).toEqual({
      orders: "planned success",
      total: "planned success",
      report: "skipped",
      staff: "planned failure",
    });
    const { outdated, attempt } = await shop.status("report");
    expect([outdated, attempt?.state]).toEqual([undefined, "succeeded"]);

    // With the edit undone, only the failed attempt is left to make good.
    shop.change("1 // 0", "2");
    expect((await shop.expectBuilt("staff")).why.staff).toBe("run failed");
  });

  test("a module of the project's own that is named `tables` is not taken for PyTables", async () => {
    shop.write({ "tables.py": "" });
    await shop.begin(`\n  import tables${chain}`);
    await shop.run("*");
    shop.change("[3, 4]", "[3, 2 + 2]");
    await shop.expectBuilt("orders");
  });

  test("a step reads the stored value of one that was passed over, and so does its repeat", async () => {
    await shop.begin(`${chain}
  @dg.asset
  def per_head(report, staff):
      assert not os.path.exists("data/broken")
      return built(f"per_head={report // staff}")`);
    await shop.outdated();
    shop.change("[3, 4]", "list((3, 4))");
    shop.change('"staff", 2', '"staff", 7');
    shop.write({ "data/broken": "" });
    const { built, run } = await shop.outdated();
    expect(built).toBe("orders staff");

    shop.remove("data/broken", "out.txt");
    const request = { runtime: shop.runtime, run: run!, from: { kind: "failure" } } as const;
    await shop.ended(valueOf(await (await shop.runner()).calls.reexecute(request)));
    expect(shop.notes()).toEqual(["per_head=10"]);
    await shop.expectBuilt("");
  });

  test("a failure in the middle blocks what follows, and the next call goes on from there", async () => {
    await shop.begin(chain);
    await shop.outdated();
    shop.change("[3, 4]", '[3, "4"]');
    const failed = await shop.outdated();
    expect(states(failed.details!)).toEqual({
      orders: "succeeded",
      total: "failed",
      report: "abandoned",
    });
    expect((await shop.dagsterRecord(failed.run!)).report).toBeUndefined();
    shop.change("sum(orders)", "sum(map(int, orders))");
    await shop.expectBuilt("total");
  });

  test("a retry and a canceled run leave nothing behind", async () => {
    await shop.begin(`
      import time
      @dg.asset
      def source(): return built("source", 1)
      @dg.asset(retry_policy=dg.RetryPolicy(max_retries=1))
      def flaky(context, source):
          built("flaky")
          assert context.retry_number or source != 2
          while os.path.exists("data/hold"): time.sleep(0.01)
          return source % 2
      @dg.asset
      def last(flaky): return built("last", flaky)`);
    await shop.outdated();
    shop.change('"source", 1', '"source", 2');
    const { run } = await shop.expectBuilt("flaky flaky last source");
    expect((await shop.dagsterRecord(run!)).flaky).toBe("planned success");

    shop.change('"source", 2', '"source", 4');
    shop.write({ "data/hold": "" });
    const held = await shop.startOutdated();
    await expect.poll(() => shop.notes()).toContain("flaky");
    await (await shop.runner()).calls.cancel(held.run!);
    shop.remove("data/hold");
    await shop.expectBuilt("flaky");
  });

  test("an outdated parent outside the selection is named, and not built", async () => {
    await shop.begin(chain);
    await shop.outdated();
    shop.change("[3, 4]", "[1]");
    const { notices, assets } = await shop.expectBuilt("", { query: "total,report" });
    expect(notices).toEqual([expect.stringMatching(/^orders is outdated: .* Select \*total /)]);
    expect(assets[1]?.explanation).toContain("orders is outdated");
    await shop.expectBuilt("orders", { query: "orders" });
    await shop.expectBuilt("report total");
  });

  test("other config, or a stored output that is gone, reruns just that asset", async () => {
    await shop.begin(`
      class Size(dg.Config):
          size: int = 3
      @dg.asset
      def sized(config: Size): return built("sized", config.size % 2)
      @dg.asset
      def child(sized): return built("child", sized)
      @dg.asset
      def exported() -> None:
          with open("data/export.csv", "w") as file: file.write(built("exported", "a,b"))`);
    const sized = (size: number) => ({ config: { ops: { sized: { config: { size } } } } });
    await shop.outdated();
    expect((await shop.expectBuilt("sized", sized(5))).why.sized).toBe("run launch-config");
    await shop.expectBuilt("", sized(5));
    await shop.expectBuilt("child sized", sized(4));
    await shop.expectBuilt("child sized");
    shop.remove("../dagster/storage/sized", "data/export.csv");
    const { why } = await shop.expectBuilt("exported sized");
    expect(why).toEqual({ exported: "run gone", sized: "run gone", child: "skip same-input" });
  });

  test("an output that was only in memory is built again for its reader", async () => {
    await shop.begin(`${chain.replace("@dg.asset", '@dg.asset(io_manager_key="memory")')}
  defs = dg.Definitions([orders, total, report, staff], resources={"memory": dg.mem_io_manager})`);
    await shop.outdated();
    await shop.expectBuilt("");
    shop.change("sum(orders)", "sum(orders) + 0");
    expect((await shop.expectBuilt("orders total")).why.orders).toBe("run in-memory");
  });

  test("so is one that the user's IO manager keeps in memory, or by the run's id", async () => {
    await shop.begin(`
      from pathlib import Path
      class Memory(dg.IOManager):
          def handle_output(self, context, value): self.value = value
          def load_input(self, context): return self.value
      class Files(dg.ConfigurableIOManager):
          by_run: bool
          def path(self, output): return Path("data", output.run_id if self.by_run else "kept")
          def handle_output(self, context, value): self.path(context).write_text(value)
          def load_input(self, context): return self.path(context.upstream_output).read_text()
      @dg.asset(io_manager_key="memory")
      def held(): return built("held", "a")
      @dg.asset(io_manager_key="by_run")
      def scoped(): return built("scoped", "b")
      @dg.asset(io_manager_key="files")
      def kept(): return built("kept", "c")
      @dg.asset
      def joined(held, scoped, kept): return built(held + scoped + kept + "1")
      resources = {"memory": dg.io_manager(lambda: Memory()), "by_run": Files(by_run=True), "files": Files(by_run=False)}
      defs = dg.Definitions([held, scoped, kept, joined], resources=resources, executor=dg.in_process_executor)`);
    await shop.run("*");
    await shop.expectBuilt("");
    shop.change('"1"', '"2"');
    await shop.expectBuilt("abc2 held scoped");
  });

  test("a queue is refused, since its machine has another history", async () => {
    await shop.begin(chain);
    await expect(shop.outdated({ tags: { [runQueueTag]: "far" } })).rejects.toMatchObject({
      problem: { code: "outdated-on-queue" },
    });
  });

  test("an equal value that stands for other data does not stop the children", async () => {
    await shop.begin(`
      import sqlite3
      ROWS = 1
      @dg.asset
      def counted(): return built("counted", ROWS * 0)
      @dg.asset(deps=[counted])
      def by_deps(): built("by_deps")
      @dg.asset
      def path():
          os.system(f"echo {ROWS} > data/rows")
          return built("path", "data/rows")
      @dg.asset
      def table():
          with sqlite3.connect("data/shop.db") as database:
              database.execute("create table if not exists sales (rows)")
              database.execute("insert into sales values (?)", [ROWS])
          return built("table", "sales")
      @dg.asset
      def receipt():
          with open("data/side", "w") as file: file.write(str(ROWS))
          return built("receipt", True)
      @dg.op
      def save():
          with open("data/saved", "w") as file: file.write(str(ROWS))
      @dg.op
      def count(saved): return 1
      @dg.graph_asset
      def graph(): return count(save())
      @dg.asset
      def of_graph(graph): built("of_graph")
      @dg.asset
      def of_path(path): built("of_path")
      @dg.asset
      def of_table(table): built("of_table")
      @dg.asset
      def of_receipt(receipt): built("of_receipt")`);
    await shop.outdated();
    shop.change("ROWS = 1", "ROWS = 2");
    await shop.expectBuilt(
      "by_deps counted of_graph of_path of_receipt of_table path receipt table",
    );
  });

  test("nor does one that was written through a module's own connection", async () => {
    await shop.begin(`
      import sqlite3
      database = sqlite3.connect("data/shop.db", isolation_level=None)
      @dg.asset
      def count(): return built("count", database.execute("create table t1 (a)").rowcount)
      @dg.asset
      def reader(count): built("reader")`);
    await shop.outdated();
    shop.change("t1", "t2");
    await shop.expectBuilt("count reader");
  });

  test("a value too large for a plain run's digest is compared by its stored file", async () => {
    await shop.begin(`
      @dg.asset
      def large(): return built("large", list(range(100_000)))
      @dg.asset
      def size(large): return built("size", len(large))`);
    await shop.run("*");
    shop.change("100_000", "10**5");
    await shop.expectBuilt("large");

    shop.change("10**5", "10**5 + 1");
    await shop.run("large");
    shop.change("10**5 + 1", "1 + 10**5");
    await shop.expectBuilt("large size");
  });

  test("what counts is the value that an IO manager gives back", async () => {
    await shop.begin(`
      import json
      SCALE = 1
      class Lines(dg.ConfigurableIOManager):
          appends: bool
          def handle_output(self, context, rows):
              with open(f"data/{context.asset_key.path[0]}", "a") as file:
                  if not self.appends: file.truncate(0)
                  file.writelines(f"{row}\\n" for row in rows)
          def load_input(self, context):
              with open(f"data/{context.asset_key.path[0]}") as file:
                  return [json.loads(line) * SCALE for line in file]
      def rows(): return [1, 2]
      @dg.asset(io_manager_key="replaces")
      def replaced(): return built("replaced", rows())
      @dg.asset(io_manager_key="appends")
      def appended(): return built("appended", rows())
      @dg.asset
      def a(appended): return built(f"a={sum(appended)}")
      @dg.asset
      def r(replaced): return built(f"r={sum(replaced)}")
      defs = dg.Definitions([replaced, appended, a, r], resources={"replaces": Lines(appends=False), "appends": Lines(appends=True)})`);
    await shop.run("*");
    shop.change("[1, 2]", "[1, 1 + 1]");
    await shop.expectBuilt("a=6 appended replaced");
    await shop.run("appended");
    await shop.expectBuilt("a=9");
    shop.change("SCALE = 1", "SCALE = 2");
    await shop.run("*");
    shop.change("SCALE = 2", "SCALE = 1");
    await shop.expectBuilt("a=15 appended r=3 replaced");
    shop.remove("data/replaced");
    await shop.expectBuilt("replaced");
  });

  test.for([
    [true, "left left_child x y"],
    [false, "left left_child right x y"],
  ] as const)("a multi-asset with can_subset=%s", async ([canSubset, expected]) => {
    await shop.begin(`
      @dg.asset
      def x(): return built("x", 1)
      @dg.asset
      def y(): return built("y", 1)
      @dg.multi_asset(
          outs={name: dg.AssetOut(is_required=False) for name in ("left", "right")},
          internal_asset_deps={"left": {x.key}, "right": {y.key}},
          can_subset=${canSubset ? "True" : "False"},
      )
      def pair(context, x, y):
          for name in sorted(context.op_execution_context.selected_output_names):
              yield dg.Output(built(name, x if name == "left" else y), name)
      @dg.asset
      def left_child(left): return built("left_child", left)
      @dg.asset
      def right_child(right): return built("right_child", right)
      @dg.asset
      def both(left_child, right): return built("both", right)`);
    await shop.outdated();
    shop.change('"x", 1', '"x", 2');
    shop.change('"y", 1', '"y", +1');
    const { run } = await shop.expectBuilt(`both ${expected}`);
    const planned = canSubset ? "planned" : "planned planned";
    expect((await shop.dagsterRecord(run!)).pair).toBe(`${planned} success`);
    await shop.expectBuilt("");
  });

  test("a graph asset is passed over or run as a whole, once all of its inputs are known", async () => {
    await shop.begin(`
      import time
      @dg.asset
      def early(): return built("early", [1, 2])
      @dg.asset
      def late(early): return built("late", 10)
      @dg.op(out=dg.DynamicOut(is_required=False))
      def split(items):
          for item in built("split", items): yield dg.DynamicOutput(item, f"k{item}")
      @dg.op
      def double(item): return item * 2
      @dg.op
      def join(items, extra): return built("join", sum(items) + extra)
      @dg.graph_asset
      def joined(early, late): return join(split(early).map(double).collect(), late)
      @dg.asset
      def end(joined, late): return built(f"end={joined + 0}")`);
    await shop.outdated();
    shop.change("[1, 2]", "[1, 1 + 1]");
    shop.change("joined + 0", "joined + 1");
    await shop.expectBuilt("early end=17");
    shop.change("[1, 1 + 1]", "[1, 2]");
    shop.change('"late", 10', '"late", 20');
    await shop.expectBuilt("early end=27 join late split");
  });

  test("checks follow their asset, and a blocking one that failed still blocks", async () => {
    await shop.begin(`${chain}
  @dg.asset_check(asset=total, blocking=True)
  def is_small(total): return dg.AssetCheckResult(passed=built("is_small", total < 10))
  @dg.asset_check(asset=staff)
  def is_large(staff): return dg.AssetCheckResult(passed=built("is_large", staff > 10))
  defs = dg.Definitions([orders, total, report, staff], asset_checks=[is_small, is_large])`);
    await shop.outdated();
    await shop.expectBuilt("");
    shop.change("[3, 4]", "[3, 4][:]");
    const spared = await shop.expectBuilt("orders");
    expect(await shop.dagsterRecord(spared.run!)).toEqual({
      orders: "planned success",
      total: "skipped",
      total_is_small: "skipped",
      report: "skipped",
    });

    shop.change("[3, 4]", "[30, 4]");
    expect(await shop.outdated()).toMatchObject({
      built: "is_small orders total",
      state: "failed",
    });
    expect(await shop.outdated()).toMatchObject({ built: "is_small", state: "failed" });
    shop.change("total < 10", "total < 100");
    await shop.expectBuilt("is_small report");
    await shop.expectBuilt("");

    shop.change("staff > 10", "staff > 1");
    const { assets } = await shop.expectBuilt("is_large");
    expect(assets.at(-1)?.explanation).toBe("definitions.py: is_large was edited");
    await shop.expectBuilt("");
  });

  test("a check runs again when another asset that it reads is rebuilt", async () => {
    await shop.begin(`${chain}
  @dg.asset_check(asset=staff, additional_ins={"total": dg.AssetIn()})
  def is_busy(staff, total): return dg.AssetCheckResult(passed=built("is_busy", total > staff))
  defs = dg.Definitions([orders, total, report, staff], asset_checks=[is_busy])`);
    await shop.outdated();
    shop.change("[3, 4]", "[3, 4][:]");
    await shop.expectBuilt("orders");
    shop.change("[3, 4]", "[4, 3]");
    await shop.expectBuilt("is_busy orders total");
    await shop.run("total");
    await shop.expectBuilt("is_busy");
  });

  test("each partition is judged by itself, and a range shrinks to those that are due", async () => {
    await shop.begin(`
      letters = dg.StaticPartitionsDefinition(["a", "b", "c", "d"])
      ranged = dict(partitions_def=letters, backfill_policy=dg.BackfillPolicy.single_run())
      @dg.asset
      def rate(): return built("rate", 2)
      @dg.asset(partitions_def=letters)
      def raw(context, rate): return built(f"raw:{context.partition_key}", rate if context.partition_key == "a" else 0)
      @dg.asset(partitions_def=letters)
      def clean(context, raw): return built(f"clean:{context.partition_key}", raw)
      @dg.asset(**ranged)
      def loaded(context) -> None: built("loaded:" + "".join(context.partition_keys))`);
    const at = (key: string, query = "*clean") => ({
      query,
      partition: { kind: "key", key } as const,
    });
    await expect(shop.outdated()).rejects.toMatchObject({ problem: { code: "partition-needed" } });
    await shop.expectBuilt("clean:a rate raw:a", at("a"));
    await shop.expectBuilt("clean:b raw:b", at("b"));
    shop.change('"rate", 2', '"rate", 3');
    await shop.expectBuilt("rate raw:b", at("b"));
    await shop.expectBuilt("clean:a raw:a", at("a"));
    await shop.expectBuilt("", at("b"));
    await shop.expectBuilt("clean:d raw:d", { query: "*clean", partition: { kind: "latest" } });

    const range = { query: "loaded", partition: { kind: "range", from: "a", to: "d" } } as const;
    await shop.expectBuilt("loaded:a", at("a", "loaded"));
    await shop.expectBuilt("loaded:d", at("d", "loaded"));
    await shop.expectBuilt("loaded:bc", range);
    await shop.expectBuilt("", range);
  });

  test("what reads the outside world is left alone, and the plan says so", async () => {
    await shop.begin(`
      import time
      @dg.observable_source_asset
      def feed(): return dg.DataVersion(built("feed", "1"))
      @dg.asset(deps=[feed])
      def now(): return built("now", time.time())`);
    await shop.expectBuilt("now", { query: "feed,now" });
    const { assets } = await shop.expectBuilt("", { query: "feed,now" });
    expect(assets.map(({ explanation }) => explanation)).toEqual([
      expect.stringContaining("observes the outside world"),
      expect.stringContaining("reads the outside world"),
    ]);
  });

  test("a variable in config or in a resource is of the outside world", async () => {
    await shop.begin(`
      class Api(dg.ConfigurableResource):
          token: str
      class Search(dg.Config):
          path: str
      @dg.asset
      def fetched(api: Api): return 1
      @dg.asset
      def found(config: Search): return 1
      @dg.asset
      def pure(): return 1
      defs = dg.Definitions([fetched, found, pure], resources={"api": Api(token=dg.EnvVar("PATH"))})`);
    const config = { ops: { found: { config: { path: { env: "PATH" } } } } };
    await shop.outdated({ config });
    const { assets } = await shop.outdated({ config });
    const outside = assets.filter(({ explanation }) => explanation.includes("outside world"));
    expect(outside.map(({ asset }) => asset).sort()).toEqual(["fetched", "found"]);
  });
}
