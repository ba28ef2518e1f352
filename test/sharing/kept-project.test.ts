/** When the project stays loaded, when it is let go, and what the user is told of the wait. */
import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";
import { testRandomEdits } from "./random-edits.ts";

testRandomEdits(20);

const shop = (firstLine = "") =>
  definitions(`
    ${firstLine}
    @dg.asset(partitions_def=dg.StaticPartitionsDefinition(["north", "south"]))
    def orders():
        note("first edition")

    @dg.sensor(target=orders)
    def idle():
        return dg.SkipReason("first reason")

    defs = dg.Definitions([orders], sensors=[idle])`);

const north = {
  selection: { kind: "query", query: "orders" },
  partition: { kind: "key", key: "north" },
} as const;

async function importsOf(it: Project) {
  const imports: unknown[] = [];
  (await it.runner()).on("onImporting", (event) => event.isImporting && imports.push(event));
  return imports;
}

test("runs, questions, ticks and backfills share one import, through edits of bodies", async () => {
  const it = project(shop());
  const imports = await importsOf(it);
  const file = ["-f", "definitions.py"];
  await it.succeed("materialize", "orders", "--partition", "north", ...file);

  it.edit("definitions.py", "first edition", "second edition");
  it.edit("definitions.py", "first reason", "second reason");
  await it.succeed("status", ...file);
  expect((await it.daglens("sensor", "test", "idle", ...file)).output).toContain("second reason");
  await it.succeed("backfill", "orders", "--all", ...file);
  expect(it.notes()).toEqual(["first edition", "second edition", "second edition"]);
  expect(imports).toHaveLength(1);

  it.edit("definitions.py", '"south"', '"south", "west"');
  await it.succeed("materialize", "orders", "--partition", "west", ...file);
  expect(imports).toHaveLength(2);
});

test("an edit alone imports nothing, and a half-typed one is refused and then mended", async () => {
  const it = project(shop());
  const imports = await importsOf(it);
  await it.run(north);
  it.edit("definitions.py", '"first edition")', '"second');
  await (await it.runner()).calls.runs({ limit: 1 });
  expect(imports).toHaveLength(1);

  expect(await it.tryLaunch(north)).toMatchObject({ problem: { error: { type: "SyntaxError" } } });
  it.edit("definitions.py", '"second', '"second edition")');
  await it.run(north);
  expect(it.notes()).toEqual(["first edition", "second edition"]);
});

test("a failure in a swapped body names the line as it is now", async () => {
  const it = project(shop());
  await it.run(north);
  it.edit("definitions.py", 'note("first edition")', "\n\n    1 / 0");
  const { steps, importTime } = await it.run(north);
  const line = it.read("definitions.py").split("\n").indexOf("    1 / 0") + 1;
  expect(importTime).toBeUndefined();
  expect(steps[0]!.error!.frames.at(-1)).toMatchObject({ line, code: "1 / 0" });
});

test("an import that reads the clock serves questions, but each run imports", async () => {
  const it = project(shop("import time; STARTED = time.time()"));
  const imports = await importsOf(it);
  const { calls } = await it.runner();
  for (let turn = 0; turn < 2; turn++) valueOf(await calls.loadTriggers(it.site));
  expect(imports).toHaveLength(1);
  for (let turn = 0; turn < 2; turn++) await it.run(north);
  expect(imports).toHaveLength(3);
});

test("an import that holds a file open is let go at once", async () => {
  const it = project(shop('held = open("definitions.py")'));
  const imports = await importsOf(it);
  const { calls } = await it.runner();
  for (let turn = 0; turn < 2; turn++) valueOf(await calls.loadTriggers(it.site));
  expect(imports).toHaveLength(2);
});

test("three code locations are kept, and the one used longest ago goes first", async () => {
  const names = ["a", "b", "c", "d"];
  const it = project(
    Object.fromEntries(names.map((name) => [`${name}.py`, shop()["definitions.py"]])),
  );
  const imports = await importsOf(it);
  const counts = [];
  for (const name of ["a", "b", "c", "a", "d", "a", "b"]) {
    await it.succeed("materialize", "orders", "--partition", "north", "-f", `${name}.py`);
    counts.push(imports.length);
  }
  expect(counts).toEqual([1, 2, 3, 3, 4, 4, 5]);
});

test("the time reported is the whole wait, and a repeated warning is counted", async () => {
  const slow =
    'import time, warnings; time.sleep(1); [warnings.warn_explicit("Old.", UserWarning, "x", n) for n in range(7)]';
  const it = project(shop(slow));
  const { output } = await it.daglens("materialize", "orders", "--partition", "north");
  const [, waited, importing] = /succeeded in ([\d.]+) s, ([\d.]+) s of it importing/.exec(output)!;
  expect(Number(importing)).toBeGreaterThanOrEqual(1);
  expect(Number(waited)).toBeGreaterThanOrEqual(Number(importing));
  expect(output).toMatch(/^Importing /);
  expect(output.match(/.*UserWarning: Old\./g)).toEqual([
    expect.stringContaining("x:0"),
    expect.stringContaining("7 times in all"),
  ]);
});

describe("a kept project notices", () => {
  const noting = (top: string, value: string) =>
    definitions(`
      import inspect, os
      ${top}
      @dg.asset
      def orders(): note(${value})`);

  async function noteOf(it: Project) {
    it.remove("out.txt");
    expect((await it.run("orders")).summary.state).toBe("succeeded");
    return it.read("out.txt").trim();
  }

  test("that its folder was replaced", async () => {
    const it = project({ ...noting("", 'open("data.txt").read()'), "data.txt": "old" });
    await noteOf(it);
    renameSync(it.root, `${it.root}.old`);
    cpSync(`${it.root}.old`, it.root, { recursive: true });
    it.write({ "data.txt": "new" });
    expect(await noteOf(it)).toBe("new");
  });

  test("that the folder which its import entered was replaced", async () => {
    const it = project({ ...noting('os.chdir("data")', "1"), "data/out.txt": "" });
    await it.run("orders");
    renameSync(join(it.root, "data"), join(it.root, "old"));
    it.write({ "data/out.txt": "" });
    await it.run("orders");
    expect([it.read("old/out.txt"), it.read("data/out.txt")]).toEqual(["1\n", "1\n"]);
  });

  test("that a folder which its import made is gone again", async () => {
    const it = project(noting('os.makedirs("made", exist_ok=True)', 'os.path.isdir("made")'));
    for (let turn = 0; turn < 3; turn++) {
      expect(await noteOf(it)).toBe("True");
      it.remove("made");
    }
  });

  test("that its instance was emptied", async () => {
    const it = project(noting("", "1"));
    await noteOf(it);
    it.remove("../dagster/history", "../dagster/schedules", "../dagster/storage");
    expect(await noteOf(it)).toBe("1");
    const runs = "import dagster; print(dagster.DagsterInstance.get().get_runs_count())";
    expect(await it.script(runs)).toBe("1");
  });

  test("that a .pth file leads elsewhere", async () => {
    const it = project({
      ...noting("import shelf", "shelf.NAME"),
      "site-packages/sitecustomize.py":
        "import os, site; site.addsitedir(os.path.dirname(__file__))",
      "site-packages/shelf.pth": "../first",
      "first/shelf.py": "NAME = 'first'",
      "second/shelf.py": "NAME = 'second'",
    });
    it.env.PYTHONPATH = join(it.root, "site-packages");
    expect(await noteOf(it)).toBe("first");
    it.write({ "site-packages/shelf.pth": "../second" });
    expect(await noteOf(it)).toBe("second");
  });

  test("that a line has moved whose number its import took", async () => {
    const top = "def idle(): pass\n      LINE = (lambda: inspect.currentframe().f_back.f_lineno)()";
    const it = project(noting(top, "LINE"));
    const before = Number(await noteOf(it));
    it.edit("definitions.py", "idle(): pass", "idle():\n    pass");
    expect(Number(await noteOf(it))).toBe(before + 1);
  });
});
