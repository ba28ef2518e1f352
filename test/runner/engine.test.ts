import { readFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { fieldAt } from "../../common/model/config/schema.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions, states } from "../support/project.ts";

const scratch = sharedProject({
  "../dagster/dagster.yaml":
    "telemetry: {enabled: false}\nconcurrency: {pools: {default_limit: 1}}",
});
beforeEach(() => scratch.remove("out.txt", "gate"));

const gate = `
      import os, time
      def wait_at_gate():
          while not os.path.exists("gate"): time.sleep(0.01)`;

async function reexecute({ summary }: RunDetails, from: ReexecuteFrom) {
  const { calls } = await scratch.runner();
  const request = { runtime: scratch.runtime, run: summary.id, from };
  return scratch.ended(valueOf(await calls.reexecute(request)));
}

test.for(["multiprocess", "in_process"])(
  "re-execution reuses stored outputs: %s",
  async (executor) => {
    scratch.write(
      definitions(`
      @dg.op(out=dg.DynamicOut())
      def split():
          yield from (dg.DynamicOutput(n, mapping_key=f"k{n}") for n in (2, 0, 4))
      @dg.op
      def invert(n): return 8 // n
      @dg.op
      def total(parts): note(parts)
      @dg.job(executor_def=dg.${executor}_executor)
      def fan(): total(split().map(invert).collect())`),
    );
    const first = await scratch.run();
    expect(states(first)).toMatchObject({
      "invert[k0]": "failed",
      "invert[k4]": "succeeded",
      total: "abandoned",
    });

    scratch.edit("definitions.py", "8 // n", "80 // (n or 1)");
    const second = await reexecute(first, { kind: "failure" });
    expect(states(second)).toEqual({ "invert[k0]": "succeeded", total: "succeeded" });
    const third = await reexecute(second, { kind: "step", step: "invert[k4]" as StepKey });
    expect(Object.keys(states(third))).toEqual(["invert[k4]", "total"]);
    expect(scratch.notes()).toEqual(["[4, 80, 2]", "[4, 80, 20]"]);
  },
);

test("mapped steps run side by side, and are retried one by one", async () => {
  scratch.write(
    definitions(`${gate}
      @dg.op(out=dg.DynamicOut())
      def split():
          yield from (dg.DynamicOutput(key, mapping_key=key) for key in ("patient", "flaky"))
      @dg.op(retry_policy=dg.RetryPolicy(max_retries=1, delay=0.05))
      def work(context, key):
          if key == "patient": wait_at_gate()
          elif context.retry_number == 0: raise ValueError
          else: open("gate", "w")
      @dg.job(executor_def=dg.multiprocess_executor.configured({"max_concurrent": 2}))
      def fan(): split().map(work)`),
  );
  const { steps, summary } = await scratch.run();
  expect(summary.state).toBe("succeeded");
  expect(steps.map(({ key, retries }) => `${key} ${retries}`)).toEqual([
    "split 0",
    "work[patient] 0",
    "work[flaky] 1",
  ]);
});

test("priorities order the steps of an executor with one slot", async () => {
  scratch.write(
    definitions(`
      def ranked(priority):
          return dg.op(name=f"p{priority}", tags={"dagster/priority": priority})(lambda: note(priority))
      @dg.job
      def ranks():
          for priority in (1, 3, 2): ranked(priority)()`),
  );
  await scratch.run({ config: { execution: { config: { multiprocess: { max_concurrent: 1 } } } } });
  expect(scratch.notes()).toEqual(["3", "2", "1"]);
});

test("a step that needs no upstream success starts as soon as its input is stored", async () => {
  scratch.write(
    definitions(`${gate}
      @dg.op
      def slow():
          yield dg.Output(42); wait_at_gate(); raise ValueError
      @dg.op
      def eager(value): note(value); open("gate", "w")
      @dg.job
      def overlap(): eager(slow())`),
  );
  const multiprocess = {
    max_concurrent: 2,
    step_dependency_config: { require_upstream_step_success: false },
  };
  const run = await scratch.run({ config: { execution: { config: { multiprocess } } } });
  expect([states(run), scratch.notes()]).toEqual([{ slow: "failed", eager: "succeeded" }, ["42"]]);
});

test("a pool holds across the runs of two windows and a terminal", async () => {
  scratch.write(
    definitions(`${gate}
      @dg.asset(pool="warehouse")
      def pooled(): note("in"); wait_at_gate(); note("out")`),
  );
  const other = await scratch.connect();
  const heard = new Set<string>();
  other.on("onRunChanged", ({ summary }) => summary.state === "succeeded" && heard.add(summary.id));
  await scratch.launch("pooled");
  await expect.poll(() => scratch.notes()).toEqual(["in"]);
  const terminal = scratch.start(["materialize", "--select", "pooled"]);
  await expect.poll(() => terminal.output).toContain("waiting for a place in the pool warehouse");
  scratch.write({ gate: "" });
  expect(await terminal.exit).toBe(0);
  expect(scratch.notes()).toEqual(["in", "out", "in", "out"]);
  await expect.poll(() => heard.size).toBe(2);
  other.dispose();
});

test.for(["dg.mem_io_manager", "dg.InMemoryIOManager()"])(
  "with %s, a job runs whole",
  async (manager) => {
    scratch.write(
      definitions(`
      @dg.op
      def make(): return lambda: 42
      @dg.op
      def use(function): note(function())
      @dg.job(resource_defs={"io_manager": ${manager}})
      def memory(): use(make())`),
    );
    const run = await scratch.run();
    expect([run.summary.state, run.resumable, scratch.notes()]).toEqual([
      "succeeded",
      false,
      ["42"],
    ]);
    await expect(reexecute(run, { kind: "failure" })).rejects.toThrow(
      /can only be run again whole/,
    );
  },
);

test("a job with an executor of its own runs here, with a notice", async () => {
  scratch.write(
    definitions(`
      @dg.executor(name="cluster")
      def cluster(context): raise ConnectionError
      @dg.job(executor_def=cluster)
      def far(): dg.op(name="step")(lambda: None)()`),
  );
  expect(await scratch.run()).toMatchObject({
    summary: { state: "succeeded" },
    notices: [expect.stringContaining("cluster executor")],
  });
});

test("a resource that cannot be set up fails its step, after the retries of its policy", async () => {
  scratch.write(
    definitions(`
      @dg.resource
      def database(): note("set-up"); raise ConnectionError("\\x1b[31mno route\\x1b[0m")
      @dg.op(required_resource_keys={"database"}, retry_policy=dg.RetryPolicy(max_retries=1))
      def query(): ...
      @dg.job(resource_defs={"database": database})
      def querying(): query()`),
  );
  const { steps } = await scratch.run();
  expect(steps).toMatchObject([
    { state: "failed", error: { type: "ConnectionError", message: "no route" } },
  ]);
  expect(scratch.notes()).toEqual(["set-up", "set-up"]);
});

test("only the upstream assets that are missing run, and a check runs alone", async () => {
  scratch.write(
    definitions(`
      @dg.asset
      def a(): return 1
      @dg.asset
      def b(a): return a + 1
      @dg.asset
      def c(b): return b + 1
      @dg.asset_check(asset=c)
      def is_three(c): return dg.AssetCheckResult(passed=c == 3)
      defs = dg.Definitions(assets=[a, b, c], asset_checks=[is_three])`),
  );
  await scratch.run("a");
  const filled = await scratch.run({
    selection: { kind: "query", query: "c", missingUpstream: true },
  });
  expect(Object.keys(states(filled))).toEqual(["b", "c", "c_is_three"]);
  const checks = [{ asset: "c" as AssetKey, name: "is_three" }];
  const alone = await scratch.run({ selection: { kind: "checks", checks } });
  expect([states(alone), alone.summary.failedChecks]).toEqual([{ c_is_three: "succeeded" }, 0]);
});

test("a number in config is never changed, from a flag, a sensor or the form", async () => {
  scratch.write(
    definitions(`
      def config(id): return {"ops": {"first": {"config": {"id": id}}}}
      @dg.op(config_schema={"id": dg.Field(dg.Any, default_value=2.0)})
      def first(context): note(context.op_config["id"])
      @dg.job(config=config([2**64 + 1, 3.0, float("-inf")]))
      def job(): first()
      @dg.job
      def plain(): first()
      @dg.sensor(job=job)
      def sensor(): return dg.RunRequest("once", config(2**63 - 1))
      defs = dg.Definitions(jobs=[job, plain], sensors=[sensor])`),
  );
  const { calls } = await scratch.runner();
  const given = '{"ops":{"first":{"config":{"id":[9007199254740993,1.0]}}}}';
  await scratch.daglens("run", "-j", "job", "--config-json", given);

  const selection = { kind: "job", name: "job" } as const;
  const trigger = { location: scratch.location, kind: "sensor", name: "sensor" } as const;
  const [request] = valueOf(await calls.testTick({ runtime: scratch.runtime, trigger })).requests;
  await scratch.run({ selection, config: request!.config });

  const formOf = async (name: string) =>
    valueOf(await calls.launchForm({ ...scratch.site, selection: { kind: "job", name } }));
  await scratch.run({ selection, config: (await formOf("job")).defaults });
  const id = fieldAt((await formOf("plain")).schema, ["ops", "first", "config", "id"])!.default!;
  await scratch.run({ selection, config: { ops: { first: { config: { id } } } } });
  expect(scratch.notes()).toEqual([
    "[9007199254740993, 1.0]",
    "9223372036854775807",
    "[18446744073709551617, 3.0, -inf]",
    "2.0",
  ]);
});

test("every question has the deep stack that building a long job needs", async () => {
  scratch.write(
    definitions(`
      def depth(left): return left and depth(left - 1) + 1
      @dg.op(config_schema=int)
      def step(): ...
      @dg.dynamic_partitioned_config(lambda _: [str(depth(1500))])
      def config(key): return {"ops": {"step": {"config": depth(1500)}}}
      @dg.job(config=config)
      def deep(): step()`),
  );
  const { calls } = await scratch.runner();
  const question = { ...scratch.site, selection: { kind: "job" } } as const;
  expect(valueOf(await calls.partitionKeys(question))).toEqual(["1500"]);
  const { defaults } = valueOf(await calls.launchForm(question));
  expect(defaults).toEqual({ ops: { step: { config: 1500 } } });
});

test("a gigabyte of output is capped, and does not grow the runner", async () => {
  scratch.write(
    definitions(`
      import os
      @dg.asset
      def flood():
          block = (b"x" * 1023 + b"\\n") * 1024
          for _ in range(1024): os.write(1, block)
          print("the end")`),
  );
  const { pid } = await scratch.runner();
  const peakMegabytes = () =>
    Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
  const before = peakMegabytes();
  const { summary } = await scratch.run("flood");
  expect(summary.state).toBe("succeeded");
  expect(peakMegabytes() - before).toBeLessThan(100);
  const text = (await scratch.events(summary.id))
    .map((event) => ("text" in event ? event.text : ""))
    .join("");
  expect(text.length).toBeLessThan(20e6);
  expect(text).toMatch(/bytes of output were not stored.*the end/s);
});
