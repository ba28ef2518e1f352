/** What differs on Windows, as far as Wine can show it. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { windowsPrograms } from "../../scripts/setup/wine.ts";
import { project } from "../support/fixtures.ts";
import { dedent, definitions } from "../support/project.ts";
import { onWindows, WindowsProject } from "./windows-project.ts";

const windows = (files: Record<string, string>) =>
  project(files, { kind: WindowsProject }) as WindowsProject;
const python = /pythonw?\.exe/;
const patiently = { timeout: 180_000, interval: 250 };

test("check and graph read a project as Python on Windows would", async () => {
  const it = windows({
    "models/orders.sql": "select 1",
    "models/customers.sql": "select 2",
    "definitions.py": dedent(`
      import glob, os, dagster as dg
      def table(path):
          return dg.asset(name=path.split(os.sep)[-1][:-4])(lambda: 1)
      tables = [table(path) for path in glob.glob(os.path.join(os.path.dirname(__file__), "models", "*.sql"))]
      @dg.asset
      def report(orders, customers): ...
      defs = dg.Definitions(assets=[*tables, report])`).replaceAll("\n", "\r\n"),
  });
  expect(await it.daglens("check")).toMatchObject({ code: 0 });
  expect((await it.daglens("graph")).output).toMatch(/customers[^]*orders|orders[^]*customers/);
  it.edit("definitions.py", "report(orders", "report(ordres");
  expect(await it.daglens("check")).toMatchObject({
    code: 1,
    output: expect.stringMatching(/^definitions\.py:6:12: error\[unresolved-asset-input/),
  });
});

test("a backfill builds each partition, in a path with spaces and accents", async () => {
  const code = definitions(`
    days = dg.StaticPartitionsDefinition(["mon", "tue", "wed"])
    @dg.asset(partitions_def=days)
    def sales(context):
        print("café ✓")
        return context.partition_key
    @dg.asset(partitions_def=days)
    def report(sales): note(sales)`);
  const it = windows({ "mes données/été 2/definitions.py": code["definitions.py"] });
  it.folder = join(it.root, "mes données", "été 2");
  await it.succeed("backfill", "*report", "--all");
  expect(it.read("mes données/été 2/out.txt").split("\r\n").sort()).toEqual([
    "",
    "mon",
    "tue",
    "wed",
  ]);
  const { output } = await it.daglens("materialize", "--select", "sales", "--partition", "mon");
  expect(output).toMatch(/café ✓\n/);
});

test("a sensor launches a run, and has one cursor under both spellings of the drive", async () => {
  const it = windows(
    definitions(`
      @dg.asset
      def orders(): note("built")
      @dg.sensor(target=orders, minimum_interval_seconds=1)
      def arrivals(context):
          if context.cursor is None:
              context.update_cursor("seen")
              yield dg.RunRequest()
      defs = dg.Definitions(assets=[orders], sensors=[arrivals])`),
  );
  const at = (drive: string) => {
    const folder = drive + onWindows(it.root).slice(1);
    return ["-d", folder, "-f", `${folder}\\definitions.py`];
  };
  await it.keepRunner();
  await it.succeed("sensor", "start", "arrivals", ...at("z"));
  await expect.poll(() => it.read("out.txt"), patiently).toBe("built\r\n");
  await it.succeed("sensor", "start", "arrivals", ...at("Z"));
  for (const drive of ["z", "Z"]) {
    const { output } = await it.daglens("sensor", "test", "arrivals", ...at(drive));
    expect(output).toContain("cursor seen");
  }
  expect(it.notes()).toEqual(["built"]);
});

const family = definitions(`
  import subprocess, sys, time
  CHILD = "import subprocess, sys; subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600) # grandchild'])"
  @dg.asset
  def slow():
      # The child ends at once, so nothing leads from the step to the grandchild.
      subprocess.run([sys.executable, "-c", CHILD])
      try:
          note("asleep")
          time.sleep(600)
      finally:
          note("cleaned up")`);

async function startSlowRun() {
  const it = windows(family);
  await it.keepRunner();
  const run = it.start(["materialize", "--select", "slow"]);
  await expect.poll(() => it.read("out.txt"), patiently).toContain("asleep");
  expect(it.running(/grandchild/)).not.toEqual([]);
  return { it, run };
}

test("a cancel runs `finally` in a sleeping step, and ends a grandchild", async () => {
  const { it, run } = await startSlowRun();
  const [id] = /\b[0-9a-f]{8}\b/.exec((await it.daglens("runs")).output)!;
  await it.succeed("runs", "cancel", id);
  await run.exit;
  expect(run.output).toContain("canceled");
  expect(it.read("out.txt")).toContain("cleaned up");
  expect(it.running(/grandchild/)).toEqual([]);
});

test("a killed runner leaves no process, and its run is closed in the instance", async () => {
  const { it } = await startSlowRun();
  for (const pid of it.running(/node\.exe/)) process.kill(pid, "SIGKILL");
  await expect.poll(() => it.running(python), patiently).toEqual([]);
  const states =
    "import dagster as dg; print(*(r.status.name for r in dg.DagsterInstance.get().get_runs()))";
  expect(await it.script(states)).toBe("FAILURE");
});

test("an edited body is swapped in, and a file that the import looked for is noticed", async () => {
  const it = windows(
    definitions(`
      import os
      MODE = "strict" if os.path.isfile("strict.flag") else "lax"
      @dg.asset
      def orders(): note(f"first {MODE}")`),
  );
  await it.keepRunner();
  const run = async () => (await it.daglens("materialize", "--select", "orders")).output;
  await run();
  it.edit("definitions.py", "first", "second");
  await run();
  it.write({ "strict.flag": "" });
  await run();
  expect(it.read("out.txt")).toBe("first lax\r\nsecond lax\r\nsecond strict\r\n");
  const [id] = /\b[0-9a-f]{8}\b/.exec((await it.daglens("runs")).output)!;
  expect((await it.daglens("runs", "show", id)).output).toContain("Steps share: code");
});

test("an import that holds a DuckDB file is not kept", async () => {
  const it = windows(
    definitions(`
      import duckdb
      shop = duckdb.connect("shop.duckdb")
      @dg.asset
      def orders(): note(shop.sql("select 42").fetchall()[0][0])`),
  );
  await it.keepRunner();
  await it.succeed("status");
  await it.succeed("materialize", "--select", "orders", "--python", windowsPrograms.venv);
  expect(it.read("out.txt")).toBe("42\r\n");
});

test("Python is let go on command, and when a lock file changes", async () => {
  const it = windows(definitions("@dg.asset\ndef orders(): ..."));
  await it.keepRunner();
  expect(it.running(python)).not.toEqual([]);
  await it.succeed("release");
  await expect.poll(() => it.running(python)).toEqual([]);
  await it.succeed("materialize", "--select", "orders");
  expect(it.running(python)).not.toEqual([]);
  it.write({ "uv.lock": "version = 1" });
  await expect.poll(() => it.running(python)).toEqual([]);
});

test("a conda environment is known by its folder, and doctor examines it", async () => {
  const it = windows(definitions("@dg.asset\ndef orders(): ..."));
  const { output } = await it.daglens("doctor", "--python", windowsPrograms.conda);
  expect(output).toContain("C:\\conda\\python.exe");
  expect(output).toContain("win32");
  expect(await it.daglens("doctor", "--load")).toMatchObject({ code: 0 });
});

test("an edited helper or SQL file reruns only the assets that reach it", async () => {
  const it = windows({
    ...definitions(`
      from pathlib import Path
      from money.rates import convert
      @dg.asset
      def orders(): note(convert(1))
      @dg.asset
      def staff(): note((Path(__file__).parent / "sql" / "staff.sql").read_text())`),
    "money/rates.py": "def convert(amount):\r\n    return amount * 2\r\n",
    "sql/staff.sql": "select 1",
  });
  const rerun = async () => {
    it.write({ "out.txt": "" });
    await it.succeed("materialize", "--select", "orders,staff", "--outdated");
    return it.read("out.txt").split("\r\n").filter(Boolean).sort();
  };
  expect(await rerun()).toEqual(["2", "select 1"]);
  it.edit("money/rates.py", "* 2", "* 3");
  expect(await rerun()).toEqual(["3"]);
  it.edit("sql/staff.sql", "1", "2");
  expect(await rerun()).toEqual(["select 2"]);
});
