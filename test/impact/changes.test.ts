/** What `daglens impact` makes of each kind of change. */
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { OpenBranches } from "../../app/impact/open-branches.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { project } from "../support/fixtures.ts";
import { listsOf, python, Repository } from "./repository.ts";

const shop = {
  "definitions.py": python(`
    import sales, stock
    daily = dg.define_asset_job("daily", selection="report")
    weekly = dg.define_asset_job("weekly", selection="stock")
    defs = dg.Definitions(
        dg.load_assets_from_modules([sales, stock]),
        asset_checks=[sales.is_positive],
        schedules=[
            dg.ScheduleDefinition(name="at_night", job=daily, cron_schedule="0 1 * * *"),
            dg.ScheduleDefinition(name="on_monday", job=weekly, cron_schedule="0 1 * * 1"),
        ],
    )`),
  "sales.py": python(`
    from pathlib import Path
    from rates import convert
    class Limits(dg.Config):
        rows: int = 10
    @dg.asset
    def orders(config: Limits):
        return (Path(__file__).parent / "orders.sql").read_text()[: config.rows]
    @dg.asset
    def revenue(orders):
        return convert(orders)
    @dg.asset(deps=["revenue"])
    def report(): ...
    @dg.asset_check(asset="report")
    def is_positive():
        return dg.AssetCheckResult(passed=True)`),
  "stock.py": python(`
    regions = dg.StaticPartitionsDefinition(["a", "b", "c", "d", "e"])
    @dg.asset(partitions_def=regions)
    def stock(): ...`),
  "rates.py": "def convert(amount):\n    return amount * 2\n",
  "orders.sql": "select 1",
};

const repository = (files: Record<string, string> = shop) =>
  (project(files, { kind: Repository }) as Repository).branch();

function edited(file: string, from: string, to: string, files?: Record<string, string>) {
  const it = repository(files);
  it.edit(file, from, to);
  return it.impact();
}

describe("changes", () => {
  test("a project that the folder's workspace.yaml leaves out is compared too", async () => {
    const impact = await edited("side/fees.py", "1", "2", {
      "workspace.yaml": "load_from:\n- python_file: shop/definitions.py",
      "shop/definitions.py": python("@dg.asset\ndef orders(): return 1"),
      "side/pyproject.toml": '[tool.dagster]\nmodule_name = "fees"',
      "side/fees.py": python("@dg.asset\ndef fees(): return 1"),
    });
    expect(listsOf(impact)).toEqual({ changed: ["fees"] });
  });

  test("an edit of a file that a run may write changes its readers, and a new output does not", async () => {
    const it = repository({
      "definitions.py": python(`
        import glob
        @dg.asset
        def refresh(context): open(f"data/{context.run_id}.csv", "w"), open("rates.txt", "w")
        @dg.asset
        def total(): return [open(path) for path in glob.glob("data/*.csv")]
        @dg.asset
        def prices(): return open("rates.txt")`),
      "data/old.csv": "1",
      "rates.txt": "1",
    });
    it.write({ "data/new.csv": "3" });
    expect(await it.lists()).toEqual({});
    it.edit("rates.txt", "1", "2");
    expect(await it.lists()).toEqual({ changed: ["prices"] });
    it.edit("data/old.csv", "1", "2");
    expect(await it.lists()).toEqual({ changed: ["prices", "total"] });
  });

  test.for([
    ["a list", "@dg.asset\ndef billing(): return fee()\nassets += [billing] if IS_LIVE else []"],
    ["a branch", "if IS_LIVE:\n  @dg.asset\n  def billing(): return fee()\n  assets += [billing]"],
    ["an import", "if IS_LIVE:\n  from live import billing\n  assets += [billing]"],
  ])("an asset that a variable leaves out of %s is unknown once it changes", async ([, code]) => {
    const it = repository({
      "definitions.py": [
        "import dagster as dg, os\nfrom fees import fee",
        'IS_LIVE = os.getenv("SHOP_STAGE") == "live"',
        "@dg.asset\ndef orders(): return 1\nassets = [orders]",
        `${code}\ndefs = dg.Definitions(assets)\n`,
      ].join("\n"),
      "live.py": python("from fees import fee\n@dg.asset\ndef billing(): return fee()"),
      "fees.py": "def fee(): return 5\n",
    });
    it.edit("definitions.py", "return 1", "return 2");
    expect(await it.lists()).toEqual({ changed: ["orders"] });
    it.edit("fees.py", "5", "6");
    const unknown = [expect.stringMatching(/^billing \(\w+\.py\)$/)];
    expect(await it.lists()).toEqual({ changed: ["orders"], unknown });
  });

  test("so is a schedule that a variable leaves out", async () => {
    const impact = await edited("definitions.py", "0 1 *", "0 2 *", {
      "definitions.py": python(`
        import os
        @dg.asset
        def orders(): ...
        at_night = dg.ScheduleDefinition(name="at_night", target=[orders], cron_schedule="0 1 * * *")
        defs = dg.Definitions([orders], schedules=[at_night] if os.getenv("SHOP_IS_LIVE") else [])`),
    });
    expect(impact.unknown).toContain("at_night (definitions.py)");
  });

  test.for(["-f", "-m"])("a name after %s that neither side has is refused", async (flag) => {
    expect(await repository().daglens("impact", flag, "misspelt")).toMatchObject({ code: 2 });
  });

  test("a project whose folder has moved is compared with what it was", async () => {
    const moved = Object.entries(shop).map(([name, text]) => [`old/${name}`, text]);
    const other = python("@dg.asset\ndef other(): ...\ndefs = dg.Definitions([other])");
    const it = repository({ ...Object.fromEntries(moved), "gone/definitions.py": other });
    it.git("mv", "old", "new");
    it.git("rm", "-r", "gone");
    it.edit("new/rates.py", "* 2", "* 3");
    expect(await it.lists("main", "new")).toEqual({ changed: ["revenue"], downstream: ["report"] });
  });

  test("a helper changes what calls it, all below that, and the jobs and schedules of those", async () => {
    const impact = await edited("rates.py", "* 2", "* 3");
    expect(listsOf(impact)).toEqual({ changed: ["revenue"], downstream: ["report"] });
    expect(impact).toMatchObject({
      reasons: {
        revenue: [{ text: "rates.py: convert was edited", file: "rates.py", line: 1 }],
        report: [{ kind: "upstream", text: "depends on revenue" }],
      },
      jobs: [{ name: "daily", change: "affected", reasons: ["runs report"] }],
      schedules: [{ name: "at_night", change: "affected", reasons: ["starts daily"] }],
      warnings: [],
    });
  });

  test.for([
    ["sql", "orders", "orders.sql", "1", "2"],
    ["config", "orders", "sales.py", "= 10", "= 20"],
    ["dependencies", "report", "sales.py", '["revenue"]', '["revenue", "stock"]'],
    ["partitions", "stock", "stock.py", '"e"', '"f"'],
  ] as const)("the reason names %s", async ([kind, asset, file, from, to]) => {
    const { changed, reasons } = await edited(file, from, to);
    expect(changed).toEqual([asset]);
    expect(reasons[asset]!.map((reason) => reason.kind)).toContain(kind);
  });

  test("a comment is nothing, and a check or a schedule changes no data", async () => {
    const commented = await edited("rates.py", "\n", "  # Doubles it.\n\n");
    expect([listsOf(commented), commented.jobs]).toEqual([{}, []]);
    const checked = await edited("sales.py", "passed=True", "passed=False");
    expect(listsOf(checked)).toEqual({ adjusted: ["report"] });
    const moved = await edited("definitions.py", "0 1 * * 1", "0 2 * * 1");
    expect(listsOf(moved)).toEqual({});
    expect(moved.schedules).toMatchObject([{ name: "on_monday", change: "changed" }]);
  });

  test("downstream crosses code locations, and a location may be new or gone", async () => {
    const location = (name: string, deps: string) =>
      python(
        `@dg.asset(deps=[${deps}])\ndef ${name}(): return 1\ndefs = dg.Definitions([${name}])`,
      );
    const workspace = (...names: string[]) =>
      `load_from:\n${names.map((name) => `  - python_file: ${name}.py\n`).join("")}`;
    const it = repository({
      "workspace.yaml": workspace("one", "two", "old"),
      "one.py": location("first", ""),
      "two.py": location("second", '"first"'),
      "old.py": location("gone", ""),
    });
    it.edit("one.py", "return 1", "return 2");
    it.remove("old.py");
    it.write({ "workspace.yaml": workspace("one", "two", "new"), "new.py": location("fresh", "") });
    expect(await it.lists()).toEqual({
      added: ["fresh"],
      removed: ["gone"],
      changed: ["first"],
      downstream: ["second"],
    });
  });
});

describe("jobs of ops, schedules and sensors", () => {
  const files = {
    "definitions.py": python(`
      from rates import convert
      class Store(dg.ConfigurableResource):
          shelves: int = 1
      @dg.op
      def price(): return convert(1)
      @dg.op
      def count(store: Store): return store.shelves
      @dg.job
      def pricing(): price()
      def make_job(name, tag):
          @dg.job(name=name, tags={"team": tag})
          def made(): count()
          return made
      counting = make_job("counting", "north")
      @dg.schedule(job=pricing, cron_schedule="0 1 * * *")
      def at_night(): return dg.RunRequest(tags={"kind": "full"})
      @dg.sensor(job=counting)
      def on_file(): return dg.SkipReason("none")
      defs = dg.Definitions(
          jobs=[pricing, counting],
          schedules=[at_night],
          sensors=[on_file],
          resources={"store": Store()},
      )`),
    "rates.py": shop["rates.py"],
  };
  const [entry, counted] = ["definitions.py", { counting: "changed", on_file: "affected" }];
  const inDoubt = { counting: "unknown", on_file: "unknown" };
  test.for([
    ["rates.py", "* 2", "* 3", { pricing: "changed", at_night: "affected", ...inDoubt }],
    [entry, '"north"', '"south"', counted],
    [entry, "int = 1", "int = 2", counted],
    [entry, "Store()", "Store(shelves=2)", inDoubt],
    [entry, '"full"', '"part"', { at_night: "changed", ...inDoubt }],
    [entry, '"none"', '"no file"', { on_file: "changed", counting: "unknown" }],
    [entry, "@dg.op", "# A note.\n@dg.op", {}],
  ] as const)("in %s, %s becomes %s", async ([file, from, to, changes]) => {
    const { jobs, schedules, sensors } = await edited(file, from, to, files);
    const touched = [...jobs, ...schedules, ...sensors].map(({ name, change }) => [name, change]);
    expect(Object.fromEntries(touched)).toEqual(changes);
  });
});

describe("warnings", () => {
  const kindsIn = ({ warnings }: Awaited<ReturnType<typeof edited>>) =>
    warnings.map(({ kind }) => kind);
  const [orphans, backfill] = ["orphaned-history", "needs-backfill"];

  test("a new key leaves history behind, and what named the old key is downstream", async () => {
    const impact = await edited("sales.py", "def revenue", "def income");
    expect(listsOf(impact)).toEqual({
      added: ["income"],
      removed: ["revenue"],
      downstream: ["report"],
    });
    expect(impact.warnings).toEqual([
      { kind: orphans, asset: "revenue", text: expect.stringContaining("become income") },
    ]);
  });

  const days = (more: string) => `dg.DailyPartitionsDefinition(start_date=${more})`;
  const listed = (keys: string) =>
    `dg.StaticPartitionsDefinition(${JSON.stringify(keys.split(""))})`;
  const multi = (keys: string) =>
    `dg.MultiPartitionsDefinition({"day": ${days('"2025-01-01"')}, "region": ${listed(keys)}})`;
  test.for([
    [listed("abcde"), listed("abcdef"), [backfill]],
    [listed("abcde"), listed("abcdf"), [orphans, backfill]],
    [listed("abcde"), listed("edcba"), []],
    [days('"2025-01-01"'), days('"2024-01-01"'), [backfill]],
    [days('"2025-01-01"'), days('"2025-06-01"'), [orphans]],
    [days('"2025-01-01"'), days('"2025-01-01", end_date="2025-06-01"'), [orphans]],
    [days('"2025-01-01"'), days('"2025-01-01", hour_offset=2'), [orphans, backfill]],
    [multi("ab"), multi("a"), [orphans]],
    ["None", listed("ab"), [orphans, backfill]],
    [listed("ab"), "None", [orphans]],
  ] as const)("from %s to %s", async ([from, to, kinds]) => {
    const files = {
      "definitions.py": python(`@dg.asset(partitions_def=${from})\ndef table(): ...`),
    };
    expect(kindsIn(await edited("definitions.py", from, to, files))).toEqual(kinds);
  });
});

describe("what cannot be read", () => {
  test.for([
    ["sales.py", "def revenue(orders):", "def revenue(orders:", "revenue"],
    ["rates.py", "amount * 2", "(amount * ", "revenue"],
  ] as const)("a syntax error in %s, on either side", async ([file, good, bad, asset]) => {
    const broken = { ...shop, [file]: shop[file].replace(good, bad) };
    for (const impact of [await edited(file, good, bad), await edited(file, bad, good, broken)]) {
      expect(Object.keys(listsOf(impact))).toEqual(["unknown"]);
      expect(impact.unknown).toEqual(expect.arrayContaining([asset, "report", file]));
      expect(impact.warnings).toEqual([]);
    }
  });

  test("an opaque factory is always listed, and what may lie below it once there is an edit", async () => {
    const it = repository({
      "definitions.py": python(`
        from vendor import tables_of, names
        @dg.asset(deps=["raw/orders"])
        def orders(): ...
        @dg.asset(deps=names())
        def everything(): ...
        @dg.asset
        def apart(): ...
        defs = dg.Definitions([orders, everything, apart, *tables_of("raw")])`),
    });
    const opaque = expect.stringContaining("definitions.py");
    expect(await it.lists()).toEqual({ unknown: [opaque] });
    it.edit("definitions.py", '("raw")', '("other")');
    expect(await it.lists()).toEqual({ unknown: ["everything", "orders", opaque] });
  });

  test("a project file that does not parse removes nothing", async () => {
    const it = repository({
      "workspace.yaml": "load_from:\n  - python_file: deep/er/entry.py\n",
      "deep/er/entry.py": python("@dg.asset\ndef orders(): ..."),
    });
    it.write({ "workspace.yaml": "load_from: [" });
    expect(await it.lists()).toEqual({ unknown: ["orders", "workspace.yaml"] });
  });
});

describe("in an editor", () => {
  test("it follows unsaved text, ignored files and commits", async () => {
    const it = repository({
      ...shop,
      ".gitignore": ".env\n",
      ".env": "PREFIX=a",
      "stock.py": python('import os\n@dg.asset(key_prefix=os.environ["PREFIX"])\ndef stock(): ...'),
    });
    const workspace = await openWorkspace({ folders: [it.root] });
    const onOutdated = vi.fn();
    const branches = new OpenBranches(workspace, onOutdated);
    onTestFinished(() => branches.close());
    const lists = async () => listsOf(valueOf(await branches.impact({ root: it.root })));
    expect(await lists()).toEqual({});

    const [rates, text] = [`${it.root}/rates.py`, shop["rates.py"].replace("2", "3")];
    const affected = { changed: ["revenue"], downstream: ["report"] };
    workspace.setText(rates, text);
    expect(await lists()).toEqual(affected);
    workspace.setText(rates, "def convert(");
    expect(Object.keys(await lists())).toEqual(["unknown"]);
    workspace.setText(rates, text);
    it.write({ ".env": "PREFIX=other", "rates.py": text });
    workspace.changedOnDisk([`${it.root}/.env`]);
    expect(await lists()).toEqual(affected);

    it.commit();
    it.git("branch", "--force", "main");
    await expect.poll(() => onOutdated).toHaveBeenCalled();
    expect(await lists()).toEqual({});
  });
});
