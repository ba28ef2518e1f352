/** A step's process starts its children, and ends, as it would under Dagster's executor. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import type { RunId } from "../../common/model/run.ts";
import { sharedProject } from "../support/fixtures.ts";
import { dedent, definitions, states } from "../support/project.ts";

const scratch = sharedProject({});
beforeEach(() => scratch.remove("out.txt"));

/** `prelude` defines `body()`, which each of two chained steps calls. */
function write(prelude: string) {
  const steps = "@dg.asset\ndef first(): body()\n@dg.asset(deps=[first])\ndef second(): body()";
  scratch.write(definitions(`${dedent(prelude)}\n${steps}`));
}

async function run(prelude: string, execution?: object) {
  write(prelude);
  const config = execution && { execution: { config: execution } };
  const { summary, fork } = await scratch.run({
    selection: { kind: "query", query: "*" },
    config,
  });
  expect(summary.state).toBe("succeeded");
  return { point: fork.point, notes: scratch.notes() };
}

test.each([
  ["in a cycle", "", "self.again = self"],
  ["that no weak reference can hold", "__slots__ = ('again',)", "self.again = self"],
  ["that only a library holds", "", "sys.kept = self"],
])("an import's object %s is finalized once in each step", async (_, slots, keep) => {
  const seen = await run(`
    import sys
    class Writer:
        ${slots}
        def __init__(self): ${keep}
        def __del__(self):
            if ROWS: note(ROWS)
    Writer.default = Writer()
    ROWS = []
    def body(): ROWS.append("row")`);
  expect(seen).toEqual({ point: "code", notes: ["['row']", "['row']"] });
});

test("a finalizer still finds the objects that it was given, and those that it made", async () => {
  const { notes } = await run(`
    class Line:
        is_open = True
        def __del__(self): self.is_open = False
    class Writer:
        used = False
        def __init__(self, given): self.lines, self.again = [given, Line()], self
        def __del__(self):
            if self.used: note([line.is_open for line in self.lines])
    LINE = Line()
    WRITER = Writer(LINE)
    def body(): WRITER.used = True`);
  expect(notes).toEqual(["[True, True]", "[True, True]"]);
});

test("a native connection that an import's cycle holds is closed", async () => {
  const { point } = await run(`
    import sqlite3
    class Store:
        def __init__(self): self.again = self
    STORE = Store()
    def body():
        STORE.db = sqlite3.connect("store.db", isolation_level=None)
        STORE.db.execute("pragma journal_mode = wal")
        STORE.db.execute("create table if not exists closed (n)")`);
  expect(point).toBe("code");
  // Only a clean close moves the log into the file.
  expect(readFileSync(join(scratch.root, "store.db"), "latin1")).toContain("closed");
});

test("what a daemon thread holds is left alone, so the step ends", async () => {
  const { notes } = await run(`
    import os, threading, time
    class Pump:
        def __init__(self, lines):
            self.thread = threading.Thread(target=lambda: [self for line in lines], daemon=True)
            self.thread.start()
        def __del__(self): self.thread.join()
    def body():
        global PUMP
        PUMP = Pump(open(os.pipe()[0], "rb"))
        time.sleep(0.1)
        note("ran")`);
  expect(notes).toEqual(["ran", "ran"]);
});

const reportMethod = "def body(): note(multiprocessing.get_start_method(allow_none=True))";

test.each([
  ["spawn", { multiprocess: {} }],
  ["forkserver", { multiprocess: { start_method: { forkserver: {} } } }],
  ["None", { in_process: {} }],
])("the start method is %s under %j", async (method, execution) => {
  const seen = await run(`import multiprocessing, sklearn\n${reportMethod}`, execution);
  expect(seen).toEqual({ point: "code", notes: [method, method] });
});

test.each([
  ["multiprocessing.get_start_method()", { multiprocess: {} }, "spawn"],
  ["multiprocessing.set_start_method('fork', force=True)", { multiprocess: {} }, "fork"],
  ["multiprocessing.set_start_method('forkserver')", { in_process: {} }, "forkserver"],
])("after an import of %s under %j, the start method is %s", async (line, execution, method) => {
  const { notes } = await run(`import multiprocessing\n${line}\n${reportMethod}`, execution);
  expect(notes).toEqual([method, method]);
});

async function stallOf(run: RunId) {
  const stall = async () => (await scratch.details(run)).steps.find((s) => s.stall)?.stall;
  await expect.poll(stall, { timeout: 30_000 }).toBeDefined();
  return (await stall())!;
}

const lingering = `
  import atexit, os, threading, time
  def linger():
      while not os.path.exists("let-go"): time.sleep(0.01)`;

test("a thread that holds a process up is shown with its stack, and the run waits", async () => {
  write(`${lingering}\n  def body(): threading.Thread(target=linger, name="uploader").start()`);
  const run = await scratch.launch("*");
  const uploader = (await stallOf(run)).find(({ name }) => name === "uploader");
  expect(uploader?.frames.at(-1)).toMatchObject({ function: "linger", user: true });
  expect(states(await scratch.details(run))).toEqual({ first: "succeeded", second: "waiting" });

  scratch.write({ "let-go": "" });
  const { summary, steps } = await scratch.ended(run);
  scratch.remove("let-go");
  expect(summary.state).toBe("succeeded");
  expect(steps.filter(({ stall }) => stall)).toEqual([]);
});

test("the command line names the exit handler that holds a whole run up", async () => {
  write(`
    import atexit, time
    def upload(): time.sleep(6.5)
    def body(): atexit.unregister(upload); atexit.register(upload)`);
  scratch.write({ "alone.yaml": "execution: {config: {in_process: {}}}" });
  const { output } = await scratch.daglens("materialize", "--select", "*", "-c", "alone.yaml");
  expect(output).toMatch(
    /second has its result, but its process has not ended.*\n {2}MainThread is at\n {4}definitions\.py:\d+ in upload/,
  );
});

test("native code that holds the interpreter up still gives its stack, and can be canceled", async () => {
  write(`
    import atexit, ctypes
    def block():
        while True: ctypes.PyDLL(None).system(b"sleep 60")
    def body(): atexit.register(block)`);
  const run = await scratch.launch("*");
  expect(await stallOf(run)).toEqual([]);
  const printed = async () => JSON.stringify(await scratch.events(run));
  await expect.poll(printed).toMatch(/definitions\.py\\", line \d+ in block/);

  await (await scratch.runner()).calls.cancel(run);
  const { summary, steps } = await scratch.ended(run);
  expect(summary.state).toBe("canceled");
  expect(steps.filter(({ stall }) => stall)).toEqual([]);
});
