/** What the runner does with pipelines of Dagster 0.11, beyond what its command line can. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { fieldAt } from "../../common/model/config/schema.ts";
import { unfoldStates } from "../../common/model/partitions.ts";
import type { RunId, RunSpec, Selection } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { Automated } from "../automation/automated.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions, states } from "../support/project.ts";

const project = sharedProject({ ".env": "UNREAD=1\n" }, { environment: "solids" });
const automated = new Automated(project);
const calls = async () => (await project.runner()).calls;
const pipeline = (name: string, more = {}): Selection => ({ kind: "job", name, ...more });
const copyIn = (folder: string) => cpSync(join(root, folder), project.root, { recursive: true });

async function tryAgain(run: RunId, from: ReexecuteFrom) {
  return (await calls()).reexecute({ runtime: project.runtime, run, from });
}

async function refusalOf(spec: Partial<RunSpec>) {
  const outcome = await project.tryLaunch(spec);
  return outcome.ok ? undefined : outcome.problem;
}

beforeAll(() => automated.startRunner());
beforeEach(() => project.remove("out.txt"));

describe("stored outputs", () => {
  test("a retry from failure runs the steps that 0.11 would, and collects every value", async () => {
    copyIn("test/cases/solids/stored-outputs-and-retries");
    const config = { solids: { list_hives: { config: ["old", "cross", "east"] } } };
    const failed = await project.run({ config });
    expect(failed).toMatchObject({ summary: { state: "failed" }, resumable: true });

    project.write({ smoker: "" });
    const again = await project.ended(
      valueOf(await tryAgain(failed.summary.id, { kind: "failure" })),
    );
    expect(project.notes()).toEqual(["[6, 10, 8] kg in jars"]);

    const inDagster = await project.script(
      `
      import json, sys
      from dagster import DagsterInstance, reexecute_pipeline
      from definitions import harvest
      instance = DagsterInstance.get()
      config = instance.get_run_by_id(sys.argv[1]).run_config
      result = reexecute_pipeline(harvest, sys.argv[1], config, ["open_hive[cross]*"], instance=instance)
      print(json.dumps({e.step_key: "succeeded" for e in result.event_list if e.is_step_success}))`,
      failed.summary.id,
    );
    expect(states(again)).toEqual(JSON.parse(inDagster));
  });

  test("mapped steps run in one process, unless the config asks for more", async () => {
    project.write(
      definitions(`
        import os, pathlib, time
        from dagster.experimental import DynamicOutput, DynamicOutputDefinition

        @dg.solid(output_defs=[DynamicOutputDefinition()])
        def names(_):
            yield from (DynamicOutput(name, mapping_key=name) for name in ("left", "right"))

        @dg.solid(config_schema=bool)
        def meet(context, name):
            note(os.getpid())
            while context.solid_config and len(pathlib.Path("out.txt").read_text().split()) < 2:
                time.sleep(0.01)

        @dg.pipeline(mode_defs=[dg.ModeDefinition(resource_defs={"io_manager": dg.fs_io_manager})])
        def pair():
            names().map(meet)`),
    );
    const multiprocess = { multiprocess: { config: { max_concurrent: 2 } } };
    const processes = async (waits: boolean, more = {}) => {
      project.remove("out.txt");
      await project.run({ config: { solids: { meet: { config: waits } }, ...more } });
      return new Set(project.notes()).size;
    };
    expect(await processes(true, { execution: multiprocess })).toBe(2);
    expect(await processes(false)).toBe(1);
  });
});

describe("a file of pipelines", () => {
  beforeAll(() => {
    project.write(
      definitions(`
        import datetime, os, time

        class Shelf(dg.IOManager):
            values = {}
            def handle_output(self, context, obj):
                self.values[context.step_key] = obj
            def load_input(self, context):
                return self.values[context.upstream_output.step_key]

        @dg.io_manager
        def shelf(_):
            return Shelf()

        @dg.resource
        def broken(_):
            raise OSError("no connection")

        @dg.solid
        def seven():
            return 7

        @dg.solid(config_schema={"by": dg.Field(int, default_value=2)}, required_resource_keys={"unit"})
        def multiply(context, number: int):
            note(f"{number * context.solid_config['by']} {context.resources.unit}")

        @dg.solid
        def unused(word: str):
            note(word)

        @dg.solid
        def crash():
            os._exit(3)

        @dg.solid
        def linger():
            note("lingering")
            time.sleep(600)

        metres = dg.ResourceDefinition.hardcoded_resource("m")
        stored = [dg.ModeDefinition(resource_defs={"io_manager": dg.fs_io_manager})]

        @dg.pipeline(mode_defs=[
            dg.ModeDefinition("plain", {"unit": metres}),
            dg.ModeDefinition("shelved", {"unit": metres, "io_manager": shelf}),
            dg.ModeDefinition("offline", {"unit": broken}),
        ])
        def sums():
            multiply(seven())

        @dg.pipeline(mode_defs=stored)
        def troubles():
            crash()
            linger()

        def times(by):
            return {"solids": {"multiply": {"config": {"by": by}}}}

        @dg.daily_schedule("sums", datetime.datetime(2024, 12, 1), mode="plain", execution_timezone="Europe/Oslo")
        def each_night(day):
            return times(day.day)

        @dg.sensor("sums", mode="shelved")
        def watcher(context):
            context.update_cursor(f"{context.cursor or ''}x")
            yield dg.RunRequest(run_key="once", run_config=times(100))

        @dg.repository
        def everything():
            return [sums, troubles, each_night, watcher]`),
    );
  });

  test.for(["plain", "shelved"])("outputs in memory run whole, and again (%s)", async (mode) => {
    const { summary, resumable } = await project.run({ selection: pipeline("sums", { mode }) });
    expect(resumable).toBe(false);
    expect((await tryAgain(summary.id, { kind: "failure" })).ok).toBe(false);
    await project.ended(valueOf(await tryAgain(summary.id, { kind: "start" })));
    expect(project.notes()).toEqual(["14 m", "14 m"]);
  });

  test("one solid runs alone, with its inputs from the launch form", async () => {
    const selection = pipeline("multiply", { mode: "plain" });
    const { schema } = valueOf(await (await calls()).launchForm({ ...project.site, selection }));
    expect(fieldAt(schema, ["solids", "multiply", "inputs", "number"])?.required).toBe(true);
    await project.run({ selection, config: { solids: { multiply: { inputs: { number: 4 } } } } });
    const config = { solids: { unused: { inputs: { word: "alone" } } } };
    await project.run({ selection: pipeline("unused"), config });
    expect(project.notes()).toEqual(["8 m", "alone"]);
  });

  test("a refusal names its cause", async () => {
    const refused = (name: string, more = {}) => refusalOf({ selection: pipeline(name, more) });
    expect(await refused("sums")).toMatchObject({
      code: "mode-needed",
      facts: { modes: ["plain", "shelved", "offline"] },
    });
    expect(await refused("sums", { mode: "plian" })).toMatchObject({ nearest: "plain" });
    expect(await refused("sums", { ops: ["sevn+"] })).toMatchObject({ nearest: "seven" });
    expect(await refused("summs")).toMatchObject({ nearest: "sums" });
    expect(await refused("sums", { mode: "plain", ops: ["multiply"] })).toMatchObject({
      kind: "bad-config",
    });
  });

  test("a resource that cannot be set up fails the run with its own error", async () => {
    const run = await project.run({ selection: pipeline("sums", { mode: "offline" }) });
    expect(run.summary.state).toBe("failed");
    const errors = [run.error, ...run.steps.map(({ error }) => error)].filter(Boolean);
    expect(errors).toMatchObject([{ type: "OSError", message: "no connection" }]);
  });

  test("a crash fails its step, and canceling ends the run in the instance too", async () => {
    const id = await project.launch({
      selection: pipeline("troubles"),
      config: { execution: { multiprocess: {} } },
    });
    await expect.poll(async () => states(await project.details(id)).crash).toBe("failed");
    await expect.poll(() => project.notes()).toEqual(["lingering"]);
    await (await calls()).cancel(id);
    expect(states(await project.details(id))).toEqual({ crash: "failed", linger: "canceled" });
    const status =
      "import dagster, sys; print(dagster.DagsterInstance.get().get_run_by_id(sys.argv[1]).status.value)";
    expect(await project.script(status, id)).toBe("CANCELED");
  });

  test("a schedule runs its partition in its mode, and a sensor keeps its cursor", async () => {
    const window = await automated.openWindow();
    const schedule = automated.schedule("each_night");
    await schedule.start();
    await schedule.reach("2025-01-01T23:00Z");
    await schedule.stop();
    expect(await schedule.runsEnded()).toMatchObject([
      { summary: { state: "succeeded", partition: "2025-01-01" } },
    ]);

    const sensor = automated.sensor("watcher");
    await sensor.start();
    await sensor.tickNow();
    expect(await sensor.nextTick()).toMatchObject({ cursor: "xx", duplicates: 1 });
    await sensor.stop();
    window.dispose();
    expect(project.notes()).toEqual(["7 m", "700 m"]);
  });
});

describe("the rain gauges example", () => {
  const selection = pipeline("rainfall");
  beforeAll(() => copyIn("examples/solids-rain-gauges"));

  async function lineage() {
    const { assets } = (await (await calls()).snapshot(project.location))!.graph;
    return Object.fromEntries(assets.map(({ key, deps }) => [key, deps]));
  }

  test("its assets and their parents are learned from a run, and outlast a load", async () => {
    await project.run({ selection: pipeline("rainfall", { preset: "first_day" }) });
    const learned = {
      "rain/readings": [],
      "rain/totals": ["rain/readings"],
      "rain/wettest": ["rain/totals"],
    };
    await expect.poll(lineage).toEqual(learned);
    valueOf(await (await calls()).load(project.site));
    expect(await lineage()).toEqual(learned);

    const statuses = await (await calls()).assetStatuses();
    expect(statuses.find(({ key }) => key === "rain/totals")?.latest).toMatchObject({
      partition: "2021-03-01",
      metadata: { gauges: { value: 3 }, path: { kind: "path" } },
    });
    const asset = "rain/totals" as AssetKey;
    const { rows } = valueOf(await (await calls()).preview({ ...project.site, asset }));
    expect(rows).toHaveLength(3);
  });

  test("materializing an asset runs its solid and all that is upstream", async () => {
    const run = await project.run({
      selection: { kind: "assets", keys: ["rain/totals" as AssetKey] },
      partition: { kind: "key", key: "2021-03-02" },
    });
    expect(Object.keys(states(run)).sort()).toEqual([
      "add_up",
      "list_files",
      "read_gauge[harbour]",
      "read_gauge[orchard]",
    ]);
  });

  test("the matrix shows a backfill, and a run that Dagster made itself", async () => {
    await project.script(`
      from dagster import DagsterInstance, execute_pipeline
      from definitions import days, rainfall
      day = days.get_partition("2021-03-01")
      config, tags = days.run_config_for_partition(day), days.tags_for_partition(day)
      execute_pipeline(rainfall, config, tags=tags, instance=DagsterInstance.get())`);
    const range = ["--from", "2021-03-03", "--to", "2021-03-03"];
    const backfill = await project.daglens(
      "backfill",
      "-f",
      "definitions.py",
      "-j",
      "rainfall",
      ...range,
    );
    expect(backfill.code, backfill.output).toBe(0);

    valueOf(await (await calls()).refreshPartitions(project.site));
    const [section] = (await (await calls()).matrix({ location: project.location, selection }))!;
    const rows = section!.rows.map(({ label, stretches }) => [label, unfoldStates(stretches)]);
    expect(Object.fromEntries(rows)).toMatchObject({
      read_gauge: ["materialized", "materialized", "materialized"],
      find_wettest: ["materialized", "missing", "materialized"],
    });
  });
});
