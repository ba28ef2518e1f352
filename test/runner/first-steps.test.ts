/** What a new user does in a terminal, on the example project. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { dagsterObserver } from "./observer.ts";

const example = readFileSync(join(root, "examples", "bike-hire", "definitions.py"), "utf8");
const observe = dagsterObserver();
const rowsByDay = `
  import duckdb
  print(duckdb.connect("data/warehouse.duckdb").sql("select count(*) from trips group by day").fetchall())`;

test("days load, a rerun replaces its day, and an edit that fails a check shows as that", async () => {
  const bikes = project({ "definitions.py": example });
  const day = (key: string) =>
    bikes.daglens("materialize", "--select", "dock_logs,trips", "--partition", key);
  const serve = bikes.start(["serve"]);
  await expect.poll(() => serve.output).toBe("ready\n");

  for (const key of ["2025-06-01", "2025-06-02", "2025-06-02"]) {
    expect(await day(key)).toMatchObject({
      code: 0,
      output: expect.stringContaining(`trips ${key}: rows 114`),
    });
  }
  expect(await bikes.script(rowsByDay)).toBe("[(114,), (114,)]");

  bikes.edit("definitions.py", "where minutes > 0", "where minutes >= 0");
  const flawed = await day("2025-06-01");
  expect(flawed.code).toBe(0);
  expect(flawed.output).toContain("check every_trip_takes_time on trips failed: instant_trips 6");
  expect(flawed.output).toMatch(/Run \w+ succeeded, 1 check failed in/);
  // In a pipe there is no colour and no moving of the cursor.
  expect(flawed.output).not.toContain("\u001b");

  serve.child.kill();
  expect(await serve.exit).toBe(0);

  // The runner leaves with its last client, and history outlives it.
  await expect.poll(() => bikes.processes()).toEqual([]);
  const runs = JSON.parse((await bikes.daglens("runs", "--json")).output);
  expect(runs.map((run) => `${run.partition} ${run.outcome}`)).toEqual([
    "2025-06-01 succeeded, 1 check failed",
    "2025-06-02 succeeded",
    "2025-06-02 succeeded",
    "2025-06-01 succeeded",
  ]);
  expect((await bikes.daglens("runs")).output).toMatch(
    /dock_logs, trips 2025-06-01 +succeeded, 1 check failed/,
  );
  expect((await bikes.daglens("runs", "show", runs[1].id.slice(0, 8))).output).toContain(
    "rows 114",
  );
  expect((await observe(bikes)).map(({ status }) => status)).toEqual(Array(4).fill("SUCCESS"));
});

test("a failure shows the user's own line, and retry runs the mended code from there", async () => {
  const bikes = project({ "definitions.py": example });
  await bikes.runner();
  bikes.edit("definitions.py", "[config.stations]", "[config.stations // 0]");
  const failed = await bikes.daglens("materialize", "--select", "*", "--latest");
  expect(failed.code).toBe(1);
  expect(failed.output).toMatch(
    /ZeroDivisionError: .*\n +definitions\.py:\d+ +\[config\.stations \/\/ 0\]/,
  );

  bikes.edit("definitions.py", "// 0]", "// 1]");
  const retried = await bikes.daglens("runs", "retry");
  expect(retried.code).toBe(0);
  expect(retried.output.match(/^✓ \w+/gm)).toEqual(["✓ busiest_stations"]);
});

test("a missing interpreter or Dagster gives one plain message", async () => {
  const bikes = project({ "definitions.py": example });
  const materialize = (python: string) =>
    bikes.daglens("materialize", "--select", "*", "--python", python);
  expect(await materialize("./nowhere")).toEqual({
    code: 2,
    output: `${bikes.root}/nowhere cannot be started. Choose another Python interpreter. Name one with --python.\n`,
  });
  await bikes.runPython("-m", "venv", "--without-pip", "../bare");
  expect(await materialize("../bare/bin/python")).toMatchObject({
    code: 2,
    output: expect.stringMatching(/^Dagster is not installed for .*bare\/bin\/python\. Install it/),
  });
});
