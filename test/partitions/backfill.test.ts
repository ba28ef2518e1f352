import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test } from "vitest";
import { project as ownProject, sharedProject } from "../support/fixtures.ts";
import { Partitions, type Options } from "./driver.ts";

const pipelines = readFileSync(new URL("pipelines.py", import.meta.url), "utf8");
const project = sharedProject({ "definitions.py": pipelines });
const partitions = new Partitions(project);

/** Makes the named steps fail or wait, until the test ends or `lift` is called. */
const switches: string[] = [];
function set(...names: string[]) {
  switches.push(...names);
  project.write(Object.fromEntries(names.map((name) => [name, ""])));
}
const lift = () => project.remove(...switches.splice(0));
afterEach(lift);

async function rangesFor(what: string, options: Options) {
  const { stages } = await partitions.preview(what, options);
  return Object.fromEntries(stages.map(({ title, ranges }) => [title, ranges]));
}

describe("order", () => {
  test("a failed day holds the rollup, and a retry repeats nothing that succeeded", async () => {
    set("fail-clean-2024-01-02");
    const failed = await partitions.backfill("job:refresh");
    expect(failed).toMatchObject({
      state: "failed",
      runs: { succeeded: 2, failed: 1, blocked: 1 },
    });
    expect(failed.failures).toMatchObject([
      { partition: "2024-01-02", cause: "clean: ValueError: clean-2024-01-02 is broken" },
    ]);
    expect(await partitions.matrix("job:refresh")).toEqual({
      raw: "███",
      clean: "█x█",
      total: ".",
    });
    const { tags } = await project.details(failed.failures[0]!.run!);
    expect(tags).toMatchObject({ team: "a", "daglens/backfill": failed.id });
    expect(tags).not.toHaveProperty("dagster/backfill");

    lift();
    const resumedAt = Date.now();
    const retried = await partitions.resume(failed.id);
    expect(retried).toMatchObject({ state: "succeeded", runs: { succeeded: 4 } });
    // The wait between the two tries is no part of its time. Two readings of a clock may differ.
    const tries = failed.endedAt! - failed.startedAt + (Date.now() - resumedAt);
    expect(retried.millisecondsSpent).toBeGreaterThan(failed.millisecondsSpent!);
    expect(retried.millisecondsSpent).toBeLessThanOrEqual(tries + 5);
    expect(project.notes()).toEqual(["clean-2024-01-02", "total"]);
    const cell = { subject: { asset: "clean" as never }, partition: "2024-01-02" };
    expect(await (await partitions.calls()).cellHistory(cell)).toMatchObject([
      { state: "succeeded" },
      {
        state: "failed",
        run: failed.failures[0]!.run,
        cause: expect.stringContaining("is broken"),
      },
    ]);
  });

  test("weeks follow their days, which go in batches, and a week that lacks days is left out", async () => {
    const range = { from: "2024-01-01", to: "2024-01-09" };
    expect(await partitions.preview("daily,weekly", range)).toMatchObject({
      stages: [
        { title: "daily", ranges: [range], partitions: 9, runs: 2, steps: 2 },
        { title: "weekly", ranges: [{ from: "2024-01-01", to: "2024-01-01" }], runs: 1 },
      ],
      notices: [expect.stringContaining("weekly leaves out 2024-01-08")],
    });
    const { id } = await partitions.backfill("daily,weekly", { ...range, parallel: 4 });
    expect(project.notes().slice(0, 2).sort()).toEqual([
      "daily-2024-01-01-2024-01-05",
      "daily-2024-01-06-2024-01-09",
    ]);
    expect(project.notes().slice(2)).toEqual(["weekly-2024-01-01"]);
    expect(await partitions.matrix("daily,weekly", id)).toEqual({
      daily: "█████████",
      weekly: "█",
    });

    await project.run({
      selection: { kind: "query", query: "daily" },
      partition: { kind: "key", key: "2024-01-07" },
    });
    expect(await partitions.matrix("daily,weekly")).toEqual({
      daily: "█████████.....",
      weekly: "o.",
    });
  });

  test("a range that was drawn on weeks means whole weeks, for any asset", async () => {
    const range = {
      from: "2024-01-08",
      to: "2024-01-08",
      keysOf: await partitions.setOf("weekly"),
    };
    const days = { from: "2024-01-08", to: "2024-01-14" };
    expect(await rangesFor("daily,weekly", range)).toEqual({
      daily: [days],
      weekly: [{ from: "2024-01-08", to: "2024-01-08" }],
    });
    expect(await rangesFor("loose_days", range)).toEqual({ loose_days: [days] });
    expect(await rangesFor("grid", { ...range, from: "2024-01-01" })).toEqual({
      grid: [{ from: "2024-01-01|north", to: "2024-01-03|south" }],
    });
    await expect(rangesFor("regional", range)).rejects.toThrow("regional has no partition");
    expect(await rangesFor("regional", { ...range, from: "2024-01-01" })).toEqual({
      regional: [{ from: "north", to: "south" }],
    });
  });

  test("a batched policy takes no range outside a backfill", async () => {
    const partition = { kind: "range", from: "2024-01-01", to: "2024-01-02" } as const;
    expect(
      await project.tryLaunch({ selection: { kind: "query", query: "daily" }, partition }),
    ).toMatchObject({
      problem: { code: "range-needs-backfill" },
    });
  });

  test("an asset that reads its own past goes oldest first, and stops at a failure", async () => {
    set("fail-balance-2024-01-02");
    const { runs } = await partitions.backfill("balance", { parallel: 3 });
    expect(runs).toEqual({ succeeded: 1, failed: 1, blocked: 1 });
    expect(project.notes()).toEqual(["balance-2024-01-01"]);

    lift();
    await partitions.backfill("balance", { parallel: 3, only: ["missing", "failed"] });
    expect(project.notes()).toEqual(["balance-2024-01-02", "balance-2024-01-03"]);
  });

  test("a blocking check that fails marks its partitions, and holds the rollup", async () => {
    set("unsound");
    const { id, runs } = await partitions.backfill("checked,report");
    expect(runs).toEqual({ failed: 1, blocked: 1 });
    expect(project.notes()).toEqual(["checked-2024-01-01-2024-01-03"]);
    expect(await partitions.matrix("checked,report")).toEqual({
      checked: "!!!",
      is_sound: "xxx",
      report: ".",
    });

    lift();
    await partitions.resume(id);
    expect(project.notes()).toEqual(["checked-2024-01-01-2024-01-03", "report"]);
  });
});

describe("kinds of partition", () => {
  test("the days on which clocks change have 23 and 25 hours", async () => {
    const [spring] = await partitions.sections("spring");
    expect(spring!.keys).toHaveLength(23);
    expect(spring!.keys).not.toContain("2024-03-31-02:00");

    await partitions.backfill("autumn,autumn_days", { from: "2024-10-27", to: "2024-10-27" });
    expect(project.notes()).toEqual([
      "autumn-2024-10-27-00:00-2024-10-27-23:00",
      "autumn_days-2024-10-27",
    ]);
    expect(await partitions.matrix("autumn,autumn_days")).toEqual({
      autumn: ".".repeat(24) + "█".repeat(25) + ".".repeat(24),
      autumn_days: ".█.",
    });
  });

  test("a range over two dimensions may name either of them", async () => {
    expect((await partitions.preview("grid", { from: "south", to: "south" })).stages).toMatchObject(
      [{ runs: 3 }],
    );
    await partitions.backfill("grid", { from: "2024-01-02", to: "2024-01-02" });
    expect(project.notes().sort()).toEqual(["grid-2024-01-02|north", "grid-2024-01-02|south"]);
    expect(await partitions.matrix("grid")).toEqual({ grid: "..██.." });
  });

  test("whole keys of two dimensions are the corners of a rectangle, as in Dagster", async () => {
    const range = { from: "2024-01-01|north", to: "2024-01-03|north" };
    const expected = await project.script(`
      from definitions import days, dg, regions
      grid = dg.MultiPartitionsDefinition({"day": days, "in": regions})
      print(len(grid.get_partition_keys_in_range(dg.PartitionKeyRange("${range.from}", "${range.to}"))))`);
    expect((await partitions.preview("grid", range)).stages).toMatchObject([
      { ranges: [range], runs: Number(expected) },
    ]);
  });

  test.each([
    ["grid", "2024-01-02", "2024-01-09", /"2024-01-09"\. They go from 2024-01-01 to 2024-01-03\./],
    [
      "regional,weekly",
      "2024-01-08",
      "2024-01-09",
      /^weekly has no partition "2024-01-09".*mean 2024-01-08/,
    ],
  ])(
    "for %s, a range from %s to %s is refused for its wrong end",
    async (what, from, to, words) => {
      await expect(partitions.preview(what, { from, to })).rejects.toThrow(words);
    },
  );

  test("a job of ops has a row for each op, which one failed shard turns red", async () => {
    set("fail-load_a-south");
    const { id } = await partitions.backfill("job:shards", { parallel: 1 });
    expect(await partitions.matrix("job:shards")).toEqual({
      shards: "█x",
      split: "██",
      load: "█x",
      publish: "█.",
    });
    expect((await partitions.preview("job:shards", { only: ["failed"] })).stages).toMatchObject([
      { ranges: [{ from: "south", to: "south" }] },
    ]);

    lift();
    await partitions.resume(id);
    expect(project.notes()).toEqual(["load_a-south", "publish-south"]);
    expect(await partitions.matrix("job:shards", id)).toEqual({
      shards: "██",
      split: "██",
      load: "██",
      publish: "██",
    });
  });

  test("partitions from before an edit stay outdated until they run again", async () => {
    const range = { to: "2024-01-02" };
    await partitions.backfill("edited", range);
    project.edit("definitions.py", 'work(context, "edited")', 'work(context, "rewritten")');
    expect(await partitions.matrix("edited")).toEqual({ edited: "oo." });
    await partitions.backfill("edited", { to: "2024-01-01" });
    expect(await partitions.matrix("edited")).toEqual({ edited: "█o." });
  });
});

describe("other tools in the instance", () => {
  test("their results, failures, new partitions and wipes arrive with no import of ours", async () => {
    await partitions.sections("shared");
    set("fail-shared-2024-01-02", "fail-split-north");
    await project.script(`
      import dagster as dg
      from definitions import defs
      instance = dg.DagsterInstance.get()
      shared = next(asset for asset in defs.assets if asset.key.path == ["shared"])
      for day in ("2024-01-01", "2024-01-02"):
          dg.materialize([shared], instance=instance, partition_key=day, raise_on_error=False)
      defs.get_job_def("shards").execute_in_process(instance=instance, partition_key="north", raise_on_error=False)
      instance.add_dynamic_partitions("customers", ["acme", "birch"])
      instance.wipe_assets([dg.AssetKey("raw")])
      instance.report_runless_asset_event(dg.AssetMaterialization("invoices", partition="birch", metadata={"sum": 7}))
    `);
    await expect
      .poll(() => partitions.status("invoices"))
      .toMatchObject({
        latest: { partition: "birch", metadata: { sum: { value: 7 } } },
        partitions: { total: 2, materialized: 1, latestKey: "birch" },
      });
    expect(await partitions.status("shared")).toMatchObject({
      attempt: { state: "failed", error: { message: "shared-2024-01-02 is broken" } },
    });
    expect((await partitions.status("raw"))?.latest).toBeUndefined();
    expect(await partitions.matrix("shared,raw,invoices")).toEqual({
      shared: "█x.",
      raw: "...",
      invoices: ".█",
    });
    expect(await partitions.matrix("job:shards")).toMatchObject({
      shards: expect.stringMatching(/^x/),
      split: expect.stringMatching(/^x/),
    });

    // This wipe deletes the instance's newest event, whose id the next one then takes.
    await project.script(`
      import dagster as dg
      instance = dg.DagsterInstance.get()
      instance.wipe_assets([dg.AssetKey("invoices")])
      instance.report_runless_asset_event(dg.AssetMaterialization("invoices", partition="acme"))
    `);
    expect(await partitions.matrix("shared,invoices")).toEqual({ shared: "█x.", invoices: "█." });
    expect(
      (await (await partitions.calls()).assetHistory({ asset: "shared" as never }))
        .materializations,
    ).toHaveLength(1);
  });
});

describe("the command line", () => {
  const backfill = (...args: string[]) =>
    project.daglens("backfill", "-f", "definitions.py", ...args);

  test.each([
    [["--select", "raw"], "Say which partitions to run"],
    [
      ["--select", "raw", "--from", "2024-01-9"],
      'raw has no partition "2024-01-9". They go from 2024-01-01 to 2024-01-03.',
    ],
    [["--select", "raw", "--from", "2024-01-03", "--to", "2024-01-01"], "The range is backwards"],
    [["--select", "total", "--all"], "Nothing in the selection is partitioned"],
    [["--select", "raw", "--all", "--parallel", "0"], "a whole number above 0"],
    [["--select", "raw", "--all", "--config-json", '{"opz": {}}'], "The run config is not valid"],
  ])("%j is refused before anything runs", async (args, message) => {
    project.remove("out.txt");
    expect(await backfill(...args)).toEqual({ code: 2, output: expect.stringContaining(message) });
    expect(project.notes()).toEqual([]);
  });

  test("a dry run, a failure and the status that it leaves", async () => {
    const project = ownProject({ "definitions.py": pipelines });
    const backfill = (...args: string[]) => project.daglens("backfill", ...args);
    const day = ["--select", "first", "--from", "2024-01-03", "--to", "2024-01-03"];
    expect((await backfill(...day, "--dry-run")).output).toMatch(/first +2024-01-03 +1 +1/);
    project.write({ "fail-first-2024-01-03": "" });
    expect(await backfill(...day)).toEqual({
      code: 1,
      output: expect.stringContaining("0 of 1 run succeeded, 1 failed"),
    });

    const status = ["status", "-f", "definitions.py", "--select", "first"];
    expect((await project.daglens(...status)).output).toMatch(
      /first +░░✗ +0\/3 +failed 2024-01-03/,
    );
    expect(JSON.parse((await project.daglens(...status, "--json")).output)).toMatchObject([
      { asset: "first", partitions: { total: 3, counts: { missing: 2, failed: 1 } } },
    ]);
  });
});

describe("stopping", () => {
  const held = { first: "██q", second: "█rq" };

  test("a cancelled backfill starts nothing more, and leaves nothing queued", async () => {
    set("hold-second-2024-01-02");
    const id = await partitions.start("first,second", { parallel: 1 });
    await expect.poll(() => partitions.matrix("first,second", id)).toEqual(held);
    await (await partitions.calls()).cancelBackfill(id);
    expect(await partitions.ended(id)).toMatchObject({
      state: "canceled",
      runs: { succeeded: 1, canceled: 2 },
    });
    expect(await partitions.matrix("first,second", id)).toEqual({ first: "██.", second: "█.." });
  });

  test("code that stops loading interrupts a backfill, and fails none of its runs", async () => {
    set("hold-shared-2024-01-01");
    const id = await partitions.start("shared", { to: "2024-01-02", parallel: 1 });
    await expect.poll(() => partitions.matrix("shared", id)).toEqual({ shared: "rq" });
    project.edit("definitions.py", "defs =", "defs = =");
    lift();
    expect(await partitions.ended(id)).toMatchObject({
      state: "interrupted",
      runs: { succeeded: 1, queued: 1 },
      interruption: expect.stringContaining("SyntaxError"),
    });
    project.edit("definitions.py", "defs = =", "defs =");
    await partitions.resume(id);
    expect(project.notes()).toEqual(["shared-2024-01-02"]);
  });

  test("after the runner is killed, resuming repeats no step that succeeded", async () => {
    set("hold-second-2024-01-02");
    const id = await partitions.start("first,second", { parallel: 1 });
    await expect.poll(() => partitions.matrix("first,second", id)).toEqual(held);
    const runner = await project.runner();
    process.kill(runner.pid, "SIGKILL");
    await runner.closed;
    await expect.poll(() => project.processes()).toEqual([]);

    lift();
    expect(await partitions.ended(id)).toMatchObject({
      state: "interrupted",
      runs: { succeeded: 1, queued: 2 },
    });
    project.remove("out.txt");
    expect(await project.daglens("backfill", "resume")).toMatchObject({ code: 0 });
    expect(project.notes()).toEqual(["second-2024-01-02", "first-2024-01-03", "second-2024-01-03"]);
  });
});
