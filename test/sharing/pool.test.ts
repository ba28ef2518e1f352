/** The interpreters that are made ready ahead where there is no fork, as on Windows and macOS. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project } from "../support/fixtures.ts";
import { dedent, definitions, type Project } from "../support/project.ts";

// Every interpreter of these tests notes a look into /proc, which neither system has.
const sitecustomize = dedent(`
  import os, sys
  def hear(event, args):
      if event in ("open", "os.listdir", "os.scandir") and str(args[0]).startswith("/proc"):
          with open(os.path.join(os.path.dirname(__file__), "proc.txt"), "a") as log:
              print(args[0], file=log)
  sys.addaudithook(hear)`);

async function pooled(files: Record<string, string>) {
  const it = project({ ...files, "../hooks/sitecustomize.py": sitecustomize });
  Object.assign(it.env, { DAGLENS_FORK: "off", PYTHONPATH: `${it.scratch}/hooks` });
  onTestFinished(() => expect(it.read("../hooks/proc.txt")).toBe(""));
  // A file that Python reads as it starts counts as changed while it is this new.
  await sleep(2_000);
  await (await it.runner()).calls.attend();
  return it;
}

/** Asks a question that runs none of the user's code, until a ready interpreter answers it. */
async function untilReady(it: Project) {
  const { calls, on } = await it.runner();
  let hasWaited = false;
  on("onImporting", () => (hasWaited = true));
  await expect
    .poll(async () => {
      hasWaited = false;
      return (await calls.load(it.site)).ok && !hasWaited;
    })
    .toBe(true);
}

const chain = (firstLine = "") =>
  definitions(`
    import os
    ${firstLine}
    SEEN = []
    def visit(name):
        SEEN.append(name)
        note(f"first edition {SEEN}")
    @dg.asset
    def orders(): visit("orders")
    @dg.asset(deps=[orders])
    def report(): visit("report")
    @dg.sensor(target=orders)
    def counting():
        SEEN.append("tick")
        return dg.SkipReason(f"seen {len(SEEN)} times")
    defs = dg.Definitions([orders, report], sensors=[counting])`);

test("each step has an interpreter of its own, which takes an edited body with no import", async () => {
  const it = await pooled(chain());
  expect((await it.run("*")).fork.point).toBe("code");
  await untilReady(it);
  it.edit("definitions.py", "first edition", "second edition");
  expect((await it.run("*")).importTime).toBeUndefined();
  expect(it.notes().slice(2)).toEqual(["second edition ['orders']", "second edition ['report']"]);
});

test("the pool is refilled with the code that was asked for, and never with a later edit", async () => {
  const it = await pooled(
    definitions(`
      def edit():
          source = open(__file__).read()
          open(__file__, "w").write(source + "\\nimport os; os.makedirs('half-typed', exist_ok=True)")
      @dg.asset
      def first(): edit()
      @dg.asset
      def second(): ...`),
  );
  await it.run("first");
  // Warming returns once the pool is full.
  await (await it.runner()).calls.warm({ runtime: it.runtime });
  expect(existsSync(join(it.root, "half-typed"))).toBe(false);
  await it.run("second");
  expect(existsSync(join(it.root, "half-typed"))).toBe(true);
});

test("a file that changes before the refill is not mistaken for the one that was described", async () => {
  const it = await pooled({
    "name.txt": "orders",
    ...definitions(`
      from pathlib import Path
      @dg.asset(name=Path("name.txt").read_text())
      def table(): Path("name.txt").write_text("sales")`),
  });
  await it.run("orders");
  const { calls } = await it.runner();
  await calls.warm({ runtime: it.runtime });
  expect(valueOf(await calls.load(it.site)).assets.map(({ key }) => key)).toEqual(["sales"]);
});

test("ticks share one interpreter, which no step gets", async () => {
  const it = await pooled(chain());
  const tick = async () => (await it.daglens("sensor", "test", "counting")).output;
  await tick();
  expect(await tick()).toContain("seen 2 times");
  await it.succeed("materialize", "orders");
  expect(it.notes()).toEqual(["first edition ['orders']"]);
});

test.for([
  ["STARTED = __import__('time').time()", /calls time\.time\(\)/],
  ["LOG = open(__file__)", /keeps definitions\.py open/],
] as const)("with %s, each step imports for itself", async ([line, reason]) => {
  const it = await pooled(chain(line));
  await (await it.runner()).calls.warm({ runtime: it.runtime });
  const { fork, summary } = await it.run("*");
  expect((await it.events(summary.id)).filter(({ type }) => type === "printed")).toEqual([]);
  expect([summary.state, fork.reason]).toEqual(["succeeded", expect.stringMatching(reason)]);
});

test("a spare makes no folder again that was deleted, and runs no exit handler", async () => {
  const it = await pooled({
    "out/kept.txt": "",
    ...definitions(`
      import atexit, os, shutil
      os.makedirs("out", exist_ok=True)
      atexit.register(note, "ended")
      @dg.asset
      def orders(): ...
      @dg.asset
      def tidy(): shutil.rmtree("out")`),
  });
  const warm = async () => (await it.runner()).calls.warm({ runtime: it.runtime });
  await it.run("orders");
  await warm();
  await it.run("tidy");
  await warm();
  expect(existsSync(join(it.root, "out"))).toBe(false);

  it.write({ "out/kept.txt": "" });
  await it.run("orders");
  await warm();
  await it.stopRunner();
  expect(it.notes()).toEqual(["ended", "ended", "ended"]);
});

test("a module that appears before the refill is not mistaken for one that was missing", async () => {
  const it = await pooled(
    definitions(`
      import importlib.util, pathlib
      @dg.asset(name="sales" if importlib.util.find_spec("plugin") else "orders")
      def table(): pathlib.Path("plugin.py").touch()`),
  );
  await it.run("orders");
  const { calls } = await it.runner();
  await calls.warm({ runtime: it.runtime });
  expect(valueOf(await calls.load(it.site)).assets.map(({ key }) => key)).toEqual(["sales"]);
});
