import { join } from "node:path";
import { expect, test } from "vitest";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { project as ownProject, sharedProject } from "../support/fixtures.ts";
import { dedent, definitions, valueOf } from "../support/project.ts";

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

test("a step sees a module that an earlier one has generated", async () => {
  project.write({ "generated.py": "VERSION = 1\n" });
  const seen = await twoSteps(`
    import pathlib, generated
    def body():
        pathlib.Path("generated.py").write_text("VERSION = 22")
        return generated.VERSION`);
  expect(seen).toEqual(["1", "22"]);
});

test("the functions of `os` that are watched can still be sent to another process", async () => {
  const seen = await twoSteps(`
    import os, pickle
    def body(): return all(pickle.loads(pickle.dumps(f)) is f for f in (os.getpid, os.stat, os.urandom))`);
  expect(seen).toEqual(["True", "True"]);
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

test("what the import prints is shown once in a run, however many steps import it", async () => {
  await twoSteps(`
    import os
    print("loading")
    print("in process", os.getpid())
    def body(): ...`);
  const [run] = await (await project.runner()).calls.runs({ limit: 1 });
  const events = await project.events(run!.id);
  const lines = events.flatMap((event) => (event.type === "printed" ? event.text.split("\n") : []));
  expect(lines.map((line) => line.split(" ")[0])).toEqual(["loading", "in", "in"]);
});

test("a number in config is never changed, from a flag or from a sensor", async () => {
  project.remove("out.txt");
  project.write(
    definitions(`
      @dg.op(config_schema={"id": dg.Any})
      def first(context): note(context.op_config["id"])
      @dg.job
      def job(): first()
      @dg.sensor(job=job)
      def sensor(): return dg.RunRequest("once", {"ops": {"first": {"config": {"id": 2**63 - 1}}}})
      defs = dg.Definitions(jobs=[job], sensors=[sensor])`),
  );
  await project.daglens(
    "run",
    "--config-json",
    '{"ops":{"first":{"config":{"id":9007199254740993}}}}',
  );
  await project.daglens("run", "--config-json", '{"ops":{"first":{"config":{"id":1.0}}}}');

  const { calls } = await project.runner();
  const trigger = { location: project.location, kind: "sensor", name: "sensor" } as const;
  const [request] = valueOf(await calls.testTick({ runtime: project.runtime, trigger })).requests;
  await project.run({ config: request!.config });
  expect(project.notes()).toEqual(["9007199254740993", "1.0", "9223372036854775807"]);
});

test("a chain longer than Python's stack loads, and steps keep the usual limit", async () => {
  const seen = await twoSteps(`
    import sys
    def nothing(previous=None): ...
    ops = [dg.op(name=f"op{n}")(nothing) for n in range(1100)]
    # Dagster starts its walk at the first node, which here is the last of the chain.
    wiring = {f"op{n}": {"previous": dg.DependencyDefinition(f"op{n - 1}")} for n in range(1099, 0, -1)}
    dg.GraphDefinition("chain", node_defs=ops[::-1], dependencies=wiring)
    def body(): return sys.getrecursionlimit()`);
  expect(seen).toEqual(["1000", "1000"]);
});

test("several workers can open a new instance at the same moment", async () => {
  const failures = await project.script(
    `
    import os, sys, tempfile
    sys.path.insert(0, sys.argv[1])
    from daglens_worker import current
    home = tempfile.mkdtemp(dir="..")
    for _ in range(4):
        if os.fork() == 0:
            current.open_instance(os.path.abspath(home), "")
            os._exit(0)
    print([os.wait()[1] for _ in range(4)])`,
    join(checkout, "dist", "worker"),
  );
  expect(failures).toBe("[0, 0, 0, 0]");
});

test("an idle runner keeps one Python, and still runs and hears of other tools", async () => {
  const idle = ownProject(definitions(`@dg.asset\ndef orders(): ...`));
  const { calls } = await idle.runner();
  await idle.run("orders");
  await expect.poll(() => idle.processes()).toHaveLength(2);

  await idle.script(`
    import dagster as dg
    dg.DagsterInstance.get().report_runless_asset_event(dg.AssetMaterialization("elsewhere"))`);
  const known = async () => (await calls.assetStatuses()).map(({ key }) => key);
  await expect.poll(known).toContain("elsewhere");
  expect((await idle.run("orders")).summary.state).toBe("succeeded");
});
