import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { RunId } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { addressFile, projectFolder } from "../../runner/client/project-folder.ts";
import { states } from "../support/project.ts";
import { generously, type Cluster } from "./cluster.ts";

export function wholeRunTests(cluster: Cluster) {
  function startWorker() {
    const flags = ["--queue", "runs", "-f", "definitions.py"];
    const worker = cluster.project.start(["worker", ...flags], { MACHINE: "far" });
    onTestFinished(async () => {
      worker.child.kill();
      await worker.exit;
    });
    return worker;
  }
  const launch = (gate: string) =>
    cluster.launchJob("gated", { tags: { "daglens/queue": "runs", gate } });
  const reachesSecond = (run: RunId) =>
    expect
      .poll(() => cluster.project.events(run), generously)
      .toContainEqual(expect.objectContaining({ type: "printed", text: "second is waiting" }));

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

  test("a run outlasts a broker's crash, and a second worker passes over a copy of it", async () => {
    const { project } = cluster;
    startWorker();
    const run = await launch("outage");
    await reachesSecond(run);
    await cluster.broker.kill();
    await cluster.broker.start();

    const env = { MACHINE: "second", DAGLENS_HOME: join(project.scratch, "second") };
    const second = project.start(["worker", "--queue", "copies", "-f", "definitions.py"], env);
    onTestFinished(() => void second.child.kill());
    const heard = await project.script(
      `
      import sys
      from daglens_remote.broker import broker_at
      from daglens_remote.delivery import Delivery, Started, Task
      spec = {"selection": {"kind": "job", "name": "gated"}}
      copy = {"id": sys.argv[1], "location": "test", "spec": spec, "reused": []}
      with Delivery(broker_at(None), Task("daglens.run", "copies", kwargs=copy)) as delivery:
          updates = delivery.updates()
          next(update for update in updates if isinstance(update, Started))
          print({type(next(updates)).__name__ for _ in range(3)} - {"NoneType", "Depth"})`,
      run,
    );
    expect(heard).toBe("set()");
    cluster.release("outage");
    expect(await cluster.outcome(run)).toBe("succeeded");
  });

  test("a run whose worker is lost fails, and does not hang", async () => {
    const { project } = cluster;
    startWorker();
    const run = await launch("lost");
    await reachesSecond(run);
    const folder = projectFolder(project.root, join(project.dataFolder, "worker"));
    process.kill(JSON.parse(readFileSync(addressFile(folder), "utf8")).pid, "SIGKILL");
    expect(await cluster.outcome(run)).toBe(
      "failed: The worker that took this run stopped reporting.",
    );
  });
}
