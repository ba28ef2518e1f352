/** What dagster.yaml and a run's tags ask for is honoured, or named as not applied. */
import { describe, expect, test } from "vitest";
import type { RunId } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { settings, systemTags } from "../../runner/runs/instance-rules.ts";
import { project, sharedProject } from "../support/fixtures.ts";
import { dedent, definitions, states, type Project } from "../support/project.ts";

const jobs = definitions(`
  import logging, os, time
  @dg.op(pool="warehouse")
  def load():
      note("load")
      while os.path.exists("hold"): time.sleep(0.02)
  @dg.op
  def free(): note("free")
  @dg.op
  def fail(): raise ValueError("no")
  @dg.op
  def crash(): os._exit(3)
  @dg.op
  def flaky(first):
      note("flaky")
      assert open("out.txt").read().count("flaky") > 1
  @dg.op
  def secret(): note(f"{TOKEN} {os.environ['TOKEN']}")
  TOKEN = os.getenv("TOKEN")
  @dg.logger
  def notes(_):
      logger = logging.Logger("notes", logging.DEBUG)
      logger.addHandler(logging.FileHandler("events.log"))
      return logger
  @dg.job
  def pooled(): load(); free()
  @dg.job(tags={"team": "bi"})
  def tagged(): free()
  @dg.job
  def failing(): fail()
  @dg.job
  def crashing(): crash()
  @dg.job
  def retried(): flaky(free())
  @dg.job
  def secrets(): secret(); secret.alias("again")()
  @dg.job(logger_defs={"notes": notes}, config={"loggers": {"notes": {}}})
  def logged(): free()
  defs = dg.Definitions(jobs=[pooled, tagged, failing, crashing, retried, secrets, logged])`);

const job = (name: string, tags?: Record<string, string>) =>
  ({ selection: { kind: "job", name }, tags }) as const;

function inInstance(scratch: Project, lines: string, ...args: string[]) {
  const prelude = "import sys, dagster as dg\ninstance = dg.DagsterInstance.get()";
  return scratch.script(`${prelude}\n${dedent(lines)}`, ...args);
}

/** A run of another tool's that is under way. */
function startForeign(scratch: Project, name: string) {
  return inInstance(
    scratch,
    `
    sys.path.insert(0, "."); import definitions
    started = dg.DagsterRunStatus.STARTED
    job = getattr(definitions, sys.argv[1])
    print(instance.create_run_for_job(job, status=started, tags=job.tags).run_id)`,
    name,
  );
}

const markFailed = "instance.report_run_failed(instance.get_run_by_id(sys.argv[1]))";

function waitsOf(scratch: Project, run: RunId) {
  return expect.poll(async () => (await scratch.details(run)).steps.flatMap((s) => s.wait ?? []));
}

describe("with limits and retries", () => {
  const instance = `
concurrency:
  pools: {default_limit: 1}
  runs: {tag_concurrency_limits: [{key: team, limit: 1}]}
run_retries: {enabled: true}
`;
  const scratch = sharedProject(jobs, { instance });

  test("every setting and system tag that Dagster has is accounted for", async () => {
    const printed = await inInstance(
      scratch,
      `
      from dagster._core.instance.config import dagster_instance_config_schema
      from dagster._core.storage import tags
      for name, field in dagster_instance_config_schema().items():
          print(*(f"{name}.{key}" for key in field.config_type.fields))
      print(*(v for v in vars(tags).values() if str(v).lstrip(".").startswith("dagster/")))`,
    );
    const [keys, tags] = [Object.values(settings).flat(), Object.values(systemTags).flat()];
    const unknown = printed.split(/\s+/).filter((name) => {
      const [, tag] = name.split("/");
      if (tag !== undefined) return tag !== "" && !tags.includes(tag);
      return !keys.some((key) => `${name}.`.startsWith(`${key}.`));
    });
    expect(printed).toContain("run_monitoring.max_runtime_seconds");
    expect(unknown).toEqual([]);
  });

  test("a limit by tag counts another tool's run, and a waiting run can be canceled", async () => {
    scratch.remove("out.txt");
    const foreign = await startForeign(scratch, "tagged");
    const [canceled, run] = [
      await scratch.launch(job("tagged")),
      await scratch.launch(job("tagged")),
    ];
    await waitsOf(scratch, run).toEqual([
      { on: "runs", limit: "the limit on the tag team", runs: [foreign] },
    ]);
    await (await scratch.runner()).calls.cancel(canceled);
    expect((await scratch.details(canceled)).summary.state).toBe("canceled");
    expect(scratch.notes()).toEqual([]);
    await inInstance(scratch, markFailed, foreign);
    expect((await scratch.ended(run)).summary.state).toBe("succeeded");
  });

  test("a pool counts another tool's step, and that tool counts ours", async () => {
    scratch.remove("out.txt");
    const claim = `
      storage = instance.event_log_storage
      storage.initialize_concurrency_limit_to_default("warehouse")
      print(storage.claim_concurrency_slot("warehouse", "other", "step").is_claimed)`;
    const free = `instance.event_log_storage.free_concurrency_slots_for_run("other")`;
    expect(await inInstance(scratch, claim)).toBe("True");
    scratch.write({ hold: "" });
    const run = await scratch.launch(job("pooled"));
    await waitsOf(scratch, run).toEqual([{ on: "pool", pool: "warehouse" }]);
    await expect.poll(() => scratch.notes()).toEqual(["free"]);

    await inInstance(scratch, free);
    await expect.poll(() => scratch.notes()).toEqual(["free", "load"]);
    expect(await inInstance(scratch, claim)).toBe("False");
    scratch.remove("hold");
    expect((await scratch.ended(run)).summary.state).toBe("succeeded");
    expect(await inInstance(scratch, `${claim}\n      ${free}`)).toBe("True");
  });

  test("a run that Dagster marks as failed stops", async () => {
    scratch.remove("out.txt");
    scratch.write({ hold: "" });
    const run = await scratch.launch(job("pooled"));
    await expect.poll(() => scratch.notes()).toContain("load");
    await inInstance(scratch, markFailed, run);
    const ended = await scratch.ended(run);
    scratch.remove("hold");
    expect(ended).toMatchObject({
      summary: { state: "failed" },
      error: { message: /marked as failed/ },
    });
    expect(states(ended).load).toBe("failed");
  });

  test("a retry goes on from the failure, and the command line follows it", async () => {
    scratch.remove("out.txt");
    const tags = '{"dagster/max_retries": "3"}';
    const { code, output } = await scratch.daglens(
      "run",
      "-f",
      "definitions.py",
      "retried",
      "--tags",
      tags,
    );
    expect(code, output).toBe(0);
    expect(scratch.notes()).toEqual(["free", "flaky", "flaky"]);
    const lineage = await inInstance(
      scratch,
      `
      retry, first = instance.get_runs(limit=2)
      print(retry.tags["dagster/retry_number"], first.tags["dagster/auto_retry_run_id"] == retry.run_id)`,
    );
    expect(lineage).toBe("1 True");
  });

  test("a failure's event has the reason, error and first failure that Dagster's has", async () => {
    for (const name of ["failing", "crashing"]) {
      await scratch.run(job(name));
      await scratch.dagster("job", "execute", "-f", "definitions.py", "-j", name).catch(() => 0);
    }
    const printed = await inInstance(
      scratch,
      `
      for run in instance.get_runs(limit=4):
          [entry] = instance.all_logs(run.run_id, dg.DagsterEventType.RUN_FAILURE)
          data = entry.dagster_event.event_specific_data
          first = data.first_step_failure_event
          print(run.tags["dagster/failure_reason"], bool(data.error), first and first.step_key)`,
    );
    expect(printed.split("\n")).toEqual([
      ...Array(2).fill("RUN_EXCEPTION True None"),
      ...Array(2).fill("STEP_FAILURE True fail"),
    ]);
  });

  test("the job's logger hears of the run's start and end, once each", async () => {
    await scratch.run(job("logged"));
    expect(scratch.read("events.log").match(/RUN_\w+|STEP_SUCCESS/g)).toEqual([
      "RUN_START",
      "STEP_SUCCESS",
      "RUN_SUCCESS",
    ]);
  });
});

test("a pool for whole runs, the secrets loader and the variable for concurrency all hold", async () => {
  const instance = `
concurrency: {pools: {default_limit: 1, granularity: run}}
secrets: {custom: {module: vault, class: Vault}}
run_launcher: {module: vault, class: Launcher}
`;
  const vault = dedent(`
    from dagster import DefaultRunLauncher as Launcher
    from dagster._core.secrets import SecretsLoader
    from dagster._serdes import ConfigurableClass
    class Vault(SecretsLoader, ConfigurableClass):
        inst_data = None
        config_type = classmethod(lambda cls: {})
        from_config_value = classmethod(lambda cls, inst_data, config_value: cls())
        def get_secrets_for_environment(self, location_name): return {"TOKEN": location_name}`);
  const scratch = project({ ...jobs, "lib/vault.py": vault }, { instance });
  scratch.env.PYTHONPATH = `${scratch.root}/lib`;
  scratch.env.DAGSTER_MULTIPROCESS_EXECUTOR_MAX_CONCURRENT = "1";

  const tags = { "dagster/max_runtime": "9", "dagster/image": "etl" };
  const { notices, steps } = await scratch.run(job("secrets", tags));
  expect(scratch.notes()).toEqual(["test test", "test test"]);
  const [first, second] = steps.toSorted((a, b) => a.launchedAt! - b.launchedAt!);
  expect(second!.launchedAt).toBeGreaterThanOrEqual(first!.endedAt!);
  expect(notices).toEqual([
    "run_launcher Launcher in dagster.yaml is not applied here.",
    "The tag dagster/image is not applied here.",
    "The tag dagster/max_runtime is not applied, since dagster.yaml does not enable run_monitoring.",
  ]);

  const foreign = await startForeign(scratch, "pooled");
  const run = await scratch.launch(job("pooled"));
  await waitsOf(scratch, run).toMatchObject([
    { limit: "the limit of the pool warehouse", runs: [foreign] },
  ]);
  await inInstance(scratch, markFailed, foreign);
  expect((await scratch.ended(run)).summary.state).toBe("succeeded");
});

test("events that cannot be read do not keep later ones from being seen", async () => {
  const scratch = project(definitions("@dg.asset\ndef orders(): ..."));
  await inInstance(
    scratch,
    `
    import sqlalchemy
    for asset in ("early", "garbled", "late"):
        instance.report_runless_asset_event(dg.AssetMaterialization(asset))
    with instance.event_log_storage.index_connection() as db:
        db.execute(sqlalchemy.text("""update event_logs set event = '{"__class__": "Newer"}' where id = 2"""))`,
  );
  const { calls } = await scratch.runner();
  valueOf(await calls.refreshPartitions(scratch.site));
  const built = (await calls.assetStatuses()).filter(({ latest }) => latest);
  expect(built.map(({ key }) => key)).toEqual(["early", "late"]);
});
