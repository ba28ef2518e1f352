import { expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { dedent, definitions } from "../support/project.ts";

const project = sharedProject();

/** Runs two steps in turn. `source` defines `body()`, whose results are returned. */
async function twoSteps(source: string) {
  const assets = `
    @dg.asset
    def first(): note(body())
    @dg.asset(deps=[first])
    def second(): note(body())`;
  project.remove("out.txt");
  project.write(definitions(`${dedent(source)}\n${dedent(assets)}`));
  expect((await project.run("*")).summary.state).toBe("succeeded");
  return project.notes();
}

test("a step sees what an earlier one wrote to a file that a library reads at import", async () => {
  project.write({
    "rates.txt": "rate: 1\n",
    "site-packages/reader.py": "read = lambda f: open(f).read()\n",
  });
  const seen = await twoSteps(`
    import pathlib, sys
    sys.path.append("site-packages")
    import reader
    RATES = reader.read("rates.txt").strip()
    def body():
        pathlib.Path("rates.txt").write_text("rate: 22")
        return RATES`);
  expect(seen).toEqual(["rate: 1", "rate: 22"]);
});

test("a library in a folder that the code adds to the path is found in every step", async () => {
  project.write({ "other/site-packages/rounding.py": "DIGITS = 2\n" });
  const seen = await twoSteps(`
    import sys, uuid
    sys.path.append("other/site-packages")
    import rounding
    BATCH = uuid.uuid4()
    def body(): return rounding.DIGITS`);
  expect(seen).toEqual(["2", "2"]);
});

test("a step sees what an earlier one wrote to a DuckDB file that the import reads", async () => {
  const seen = await twoSteps(`
    import duckdb
    with duckdb.connect("shop.duckdb") as db:
        TABLES = len(db.execute("show tables").fetchall())
    def body():
        with duckdb.connect("shop.duckdb") as db:
            db.execute("create or replace table orders (id int)")
        return TABLES`);
  expect(seen).toEqual(["0", "1"]);
});

test("a process id read at import is the step's own", async () => {
  const seen = await twoSteps(`
    import os
    PID = os.getpid()
    def body(): return PID == os.getpid()`);
  expect(seen).toEqual(["True", "True"]);
});

test("code that ignores SIGCHLD succeeds", async () => {
  const seen = await twoSteps(`
    import signal
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    def body(): return "ran"`);
  expect(seen).toEqual(["ran", "ran"]);
});

test("a number in --config-json is never rounded", async () => {
  const config = '{"ops": {"first": {"config": {"id": 9007199254740993}}}}';
  const { code, output } = await project.daglens("run", "--config-json", config);
  expect(output).toMatch(/9007199254740993 has too many digits/);
  expect(code).toBe(2);
});
