import { globSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { celeryWorker } from "../../scripts/remote/service.ts";
import { forThisTest, type Cluster } from "./cluster.ts";

export function wholeStepTests(cluster: Cluster) {
  const stockWorker = (queue: string) => {
    const { python, root: cwd, env } = cluster.project;
    return forThisTest(celeryWorker(python, { app: "dagster_celery.app", queue }, { cwd, env }));
  };

  test("stock dagster-celery workers run the steps, by their queue tags", async () => {
    const { project, broker } = cluster;
    const config = { execution: { config: { broker: broker.url } } };
    const canceled = await cluster.launchJob("whole_steps", { config });
    await cluster.waitsFor(canceled, { on: "queue", queue: "dagster", depth: 1, workers: 0 });
    await cluster.cancel(canceled);
    const run = await cluster.launchJob("whole_steps", { config });
    await cluster.waitsFor(run, { on: "queue", queue: "dagster", depth: 1 });

    await Promise.all(["dagster", "big"].map(stockWorker));
    expect(await cluster.outcome(run)).toBe("succeeded");
    expect(cluster.notes("whole_steps")).toEqual(["whole_steps total 14"]);
    const { steps, notices } = await project.details(run);
    expect(notices).toEqual([]);
    expect(steps.filter(({ retries }) => retries > 0).map(({ key }) => key)).toEqual(["square[3]"]);
    const logged = { type: "logged", step: "total", text: "adding up" };
    expect(await project.events(run)).toContainEqual(expect.objectContaining(logged));

    const ranOn = await project.script(
      `
      import sys, dagster
      for run in sys.argv[1:]:
          for entry in dagster.DagsterInstance.get().all_logs(run, dagster.DagsterEventType.ENGINE_EVENT):
              worker = entry.dagster_event.engine_event_data.metadata["Celery worker"].value
              print(entry.step_key.split("[")[0], worker.split("@")[0])`,
      canceled,
      run,
    );
    expect(ranOn.split("\n")).toEqual([
      "numbers dagster",
      ...Array(5).fill("square big"),
      "total dagster",
    ]);
  });

  test("with late acknowledgement, a killed worker's step runs again", async () => {
    cluster.project.write({ "dagster_celery_config.py": "task_acks_late = True" });
    const worker = await stockWorker("late");
    const run = await cluster.launchJob("late");
    await cluster.noted("patient started");
    await cluster.waitsFor(run, { on: "task", worker: expect.stringMatching(/^late@/) });
    await worker.kill();
    await cluster.waitsFor(run, { on: "queue", depth: 1, workers: 0 });
    cluster.release("patient");
    await stockWorker("late");
    expect(await cluster.outcome(run)).toBe("succeeded");
    expect(cluster.notes("patient started")).toHaveLength(2);
  });

  test("a password in the executor's config is kept nowhere, so a re-execution asks for it", async () => {
    const { project, broker } = cluster;
    const config = { execution: { config: { broker: broker.url, backend: "rpc://" } } };
    const run = await cluster.launchJob("whole_steps", { config });
    await cluster.cancel(run);
    const { calls } = await project.runner();
    const again = await calls.reexecute({ runtime: project.runtime, run, from: { kind: "start" } });
    expect(again).toMatchObject({ problem: { code: "broker-password-not-kept" } });

    const files = globSync(`${project.scratch}/**`).filter((path) =>
      statSync(path, { throwIfNoEntry: false })?.isFile(),
    );
    expect(files.filter((path) => readFileSync(path).includes(run)).length).toBeGreaterThan(1);
    expect(files.filter((path) => readFileSync(path).includes(broker.password))).toEqual([]);
  });
}
