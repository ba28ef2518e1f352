/** A step gives what a fresh interpreter would, from whichever point it is forked. */
import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { dedent, definitions, states } from "../support/project.ts";

const scratch = sharedProject({}, { env: { ELECTRON_RUN_AS_NODE: "1", DAGLENS_LOCK_WAIT: "30" } });
beforeEach(() => scratch.remove("out.txt"));

/** Two steps, one after the other. */
async function run(prelude: string, first: string, second = first) {
  const steps = `@dg.asset\ndef first():\n    ${first}\n@dg.asset(deps=[first])\ndef second():\n    ${second}`;
  scratch.write(definitions(`${dedent(prelude)}\n${steps}`));
  const details = await scratch.run("*");
  expect(details.steps.map(({ error }) => error)).toEqual([undefined, undefined]);
  expect(details.summary.state).toBe("succeeded");
  return { ...details.fork, notes: scratch.notes() };
}

/** `prelude` defines `body()`, which each of the two steps calls. */
async function resultsOfBody(prelude: string) {
  return (await run(prelude, "note(body())")).notes;
}

test("a seed set at import holds in every step", async () => {
  const { notes } = await run("import random; random.seed(1)", "note(random.random())");
  expect(notes).toEqual(["0.13436424411240122", "0.13436424411240122"]);
});

test("a library that was imported ahead still sees a variable that an edit sets before it", async () => {
  const report = "note(sklearn.get_config()['assume_finite'])";
  const train = `${report}; from sklearn.cluster import KMeans; KMeans(2).fit([[0], [1], [9]])`;
  await run("import sklearn", "pass");
  expect(await run("import sklearn", train, report)).toMatchObject({ point: "code" });
  const { notes } = await run(
    "import os; os.environ['SKLEARN_ASSUME_FINITE'] = '1'; import sklearn",
    report,
  );
  expect(notes).toEqual(["False", "False", "True", "True"]);
});

test("a library that was imported ahead keeps its loggers if they are configured before it", async () => {
  const report = "note(logging.getLogger('sklearn').disabled)";
  await run("import sklearn", "pass");
  const prelude =
    "import logging.config; logging.config.dictConfig({'version': 1}); import sklearn";
  expect((await run(prelude, report)).notes).toEqual(["False", "False"]);
});

test("a random choice that a template makes at import differs in each step", async () => {
  const prelude = "import jinja2; PICK = jinja2.Template('{{ range(10**9) | random }}').render()";
  expect(new Set((await run(prelude, "note(PICK)")).notes).size).toBe(2);
});

test("a file that the import reads is read again after a step has changed it", async () => {
  const prelude = `
    from pathlib import Path
    model = Path("model.txt")
    version = model.read_text() if model.exists() else "none"`;
  scratch.write({ "model.txt": "old" });
  const { notes, reason } = await run(
    prelude,
    "note(version); model.write_text('newer')",
    "note(version)",
  );
  expect(notes).toEqual(["old", "newer"]);
  expect(reason).toMatch(/^model\.txt changed after the import read it/);
});

test("a step sees what an earlier one wrote to a file that a library reads at import", async () => {
  scratch.write({
    "rates.txt": "rate: 1\n",
    "site-packages/reader.py": "read = lambda f: open(f).read()\n",
  });
  const seen = await resultsOfBody(`
    import pathlib, sys
    sys.path.append("site-packages")
    import reader
    RATES = reader.read("rates.txt").strip()
    def body():
        pathlib.Path("rates.txt").write_text("rate: 22")
        return RATES`);
  expect(seen).toEqual(["rate: 1", "rate: 22"]);
});

test("a step sees a module that an earlier one has generated", async () => {
  scratch.write({ "generated.py": "VERSION = 1\n" });
  const seen = await resultsOfBody(`
    import pathlib, generated
    def body():
        pathlib.Path("generated.py").write_text("VERSION = 22")
        return generated.VERSION`);
  expect(seen).toEqual(["1", "22"]);
});

test("the functions of `os` that are watched can still be sent to another process", async () => {
  const seen = await resultsOfBody(`
    import os, pickle
    def body(): return all(pickle.loads(pickle.dumps(f)) is f for f in (os.getpid, os.stat, os.urandom))`);
  expect(seen).toEqual(["True", "True"]);
});

test("a library in a folder that the code adds to the path is found in every step", async () => {
  scratch.write({ "other/site-packages/rounding.py": "DIGITS = 2\n" });
  const seen = await resultsOfBody(`
    import sys, uuid
    sys.path.append("other/site-packages")
    import rounding
    BATCH = uuid.uuid4()
    def body(): return rounding.DIGITS`);
  expect(seen).toEqual(["2", "2"]);
});

test("a step sees what an earlier one wrote to a DuckDB file that the import reads", async () => {
  const seen = await resultsOfBody(`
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
  const seen = await resultsOfBody(`
    import os
    PID = os.getpid()
    def body(): return PID == os.getpid()`);
  expect(seen).toEqual(["True", "True"]);
});

test("code that ignores SIGCHLD succeeds", async () => {
  const seen = await resultsOfBody(`
    import signal
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    def body(): return "ran"`);
  expect(seen).toEqual(["ran", "ran"]);
});

test("what the import prints is shown once in a run, however many steps import it", async () => {
  await resultsOfBody(`
    import os
    print("loading")
    print("in process", os.getpid())
    def body(): ...`);
  const [latest] = await (await scratch.runner()).calls.runs({ limit: 1 });
  const events = await scratch.events(latest!.id);
  const lines = events.flatMap((event) => (event.type === "printed" ? event.text.split("\n") : []));
  expect(lines.map((line) => line.split(" ")[0])).toEqual(["loading", "in", "in"]);
});

test("a chain longer than Python's stack loads, and steps keep the usual limit", async () => {
  const seen = await resultsOfBody(`
    import sys
    def nothing(previous=None): ...
    ops = [dg.op(name=f"op{n}")(nothing) for n in range(1100)]
    # Dagster starts its walk at the first node, which here is the last of the chain.
    wiring = {f"op{n}": {"previous": dg.DependencyDefinition(f"op{n - 1}")} for n in range(1099, 0, -1)}
    dg.GraphDefinition("chain", node_defs=ops[::-1], dependencies=wiring)
    def body(): return sys.getrecursionlimit()`);
  expect(seen).toEqual(["1000", "1000"]);
});

test("an edit of the same size within the same second is what runs, in a sibling too", async () => {
  const sibling = join(scratch.root, "sibling.py");
  scratch.write({ "sibling.py": "answer = 1" });
  const { atime, mtime } = statSync(sibling);
  await run("", "import sibling; note(sibling.answer)", "pass");
  scratch.write({ "sibling.py": "answer = 2" });
  utimesSync(sibling, atime, mtime);
  expect((await run("", "import sibling; note(sibling.answer)", "pass")).notes).toEqual(["1", "2"]);
});

test("what a step leaves open is closed as Python would close it", async () => {
  const prelude = `
    import gzip, sys
    class Batch(list):
        def __del__(self):
            if self: note(f"flushed {self}")
    batch = Batch()`;
  const leave = "sys.kept = gzip.open('kept.gz', 'wt'); sys.kept.write('whole'); batch.append(1)";
  expect((await run(prelude, leave, "pass")).notes).toEqual(["flushed [1]"]);
  expect(gunzipSync(readFileSync(join(scratch.root, "kept.gz"))).toString()).toBe("whole");
});

test("a changed .env reaches the next run, as Windows saves it, and Electron's switch never does", async () => {
  const report = "note([os.getenv(name) for name in ('REGION', 'ELECTRON_RUN_AS_NODE')])";
  scratch.write({ ".env": "\uFEFFREGION=nörth\r\n" });
  expect((await run("import os", report, "pass")).notes).toEqual(["['nörth', None]"]);
});

test("a .env that is not UTF-8 is refused by name", async () => {
  writeFileSync(join(scratch.root, ".env"), "\uFEFFREGION=north\r\n", "utf16le");
  const refused = await scratch.tryLaunch("*");
  scratch.remove(".env");
  expect(refused).toMatchObject({
    problem: { code: "not-utf-8" },
  });
});

test("a step waits for DuckDB's lock, says so, and runs its body once", async () => {
  scratch.write(
    definitions(`
      import os, time, duckdb
      def until(file):
          while not os.path.exists(file): time.sleep(0.01)
      @dg.asset
      def holder():
          with duckdb.connect("shared.duckdb"):
              open("held", "w"); until("let-go")
      @dg.asset
      def waiter():
          until("held"); note("body"); duckdb.connect("shared.duckdb")`),
  );
  const runs = [await scratch.launch("holder"), await scratch.launch("waiter")];
  const active = await (await scratch.runner()).calls.activeRuns();
  expect(active.map(({ id }) => id)).toEqual(runs);
  const wait = async () => (await scratch.details(runs[1]!)).steps[0]?.wait;
  await expect.poll(wait).toEqual({ on: "lock", path: join(scratch.root, "shared.duckdb") });
  scratch.write({ "let-go": "" });
  expect(states(await scratch.ended(runs[1]!))).toEqual({ waiter: "succeeded" });
  expect(scratch.notes()).toEqual(["body"]);
});
