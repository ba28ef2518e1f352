import { expect, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { states } from "../support/project.ts";
import type { Cluster } from "./cluster.ts";
import { queuedRuns } from "./queued-runs.ts";

export function wholeRunTests(cluster: Cluster) {
  const { startWorker, launch, reachesSecond } = queuedRuns(cluster);

  test("a run waits on its queue, and is followed live once a worker takes it", async () => {
    const { project } = cluster;
    const earlier = cluster.notes("first").length;
    const canceled = await launch("never");
    await cluster.waitsFor(canceled, { on: "queue", queue: "runs", depth: 1, workers: 0 });
    await cluster.cancel(canceled);
    expect(await cluster.outcome(canceled)).toBe("canceled");
    const run = await launch("live");
    await cluster.waitsFor(run, { on: "queue", depth: 1 });

    startWorker();
    await reachesSecond(run);
    expect(states(await project.details(run))).toEqual({ first: "succeeded", second: "running" });
    cluster.release("live");
    expect(await cluster.outcome(run)).toBe("succeeded");
    expect(cluster.notes("first").slice(earlier)).toEqual(["first on far"]);
  });

  test("a running one is canceled, and re-executed from where it stopped", async () => {
    const { project } = cluster;
    startWorker();
    const run = await launch("again");
    await reachesSecond(run);
    await cluster.cancel(run);
    expect(states(await project.details(run))).toEqual({ first: "succeeded", second: "canceled" });

    cluster.release("again");
    const { calls } = await project.runner();
    const from = { kind: "failure" } as const;
    const again = valueOf(await calls.reexecute({ runtime: project.runtime, run, from }));
    expect(states(await project.ended(again))).toEqual({ second: "succeeded" });
    const statuses = await project.script(
      "import sys, dagster; print(*(dagster.DagsterInstance.get().get_run_by_id(r).status.name for r in sys.argv[1:]))",
      run,
      again,
    );
    expect(statuses).toBe("CANCELED SUCCESS");
  });

  test("--queue sends config along exactly, and the command follows the run", async () => {
    const { project } = cluster;
    const { child } = startWorker();
    const config = "{name: Ada, extras: [9007199254740993, 1.0, .inf]}";
    project.write({ "greeting.yaml": `ops: {greet: {config: ${config}}}` });
    const flags = ["-f", "definitions.py", "-c", "greeting.yaml", "--queue", "runs"];
    const { code, output } = await project.daglens("run", "-j", "greeting", ...flags);
    expect({ code, output }).toEqual({
      code: 0,
      output: expect.stringContaining("greet succeeded"),
    });
    expect(output).toContain("greet is running on ");
    expect(cluster.notes("hello Ada")).toEqual(["hello Ada [9007199254740993, 1.0, inf]"]);
    expect(child.exitCode).toBeNull();
  });

  test("config that JSON would change is refused for a queue", async () => {
    const { project } = cluster;
    project.write({
      "rates.yaml": "ops: {rate: {config: {1: 0.5}}}",
      "rates.py": "import dagster as dg\n@dg.op\ndef rate(): ...\n@dg.job\ndef rates(): rate()\n",
    });
    const flags = ["-f", "rates.py", "-c", "rates.yaml", "--queue", "runs"];
    expect(await project.daglens("run", ...flags)).toEqual({
      code: 2,
      output: expect.stringContaining("Config goes on a queue as JSON"),
    });
  });
}
