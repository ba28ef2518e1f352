import { globSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { celeryWorker } from "../../scripts/remote/service.ts";
import { forThisTest, type Cluster } from "./cluster.ts";

export function wholeStepTests(cluster: Cluster) {
  test("stock dagster-celery workers run the steps, by their queue tags", async () => {
    const { project, broker } = cluster;
    const config = { execution: { config: { broker: broker.url } } };
    const canceled = await cluster.launchJob("whole_steps", { config });
    await cluster.waitsFor(canceled, { on: "queue", queue: "dagster", depth: 1, workers: 0 });
    await cluster.cancel(canceled);
    const run = await cluster.launchJob("whole_steps", { config });
    await cluster.waitsFor(run, { on: "queue", queue: "dagster", depth: 1 });

    const options = { cwd: project.root, env: project.env };
    await Promise.all(
      ["dagster", "big"].map((queue) =>
        forThisTest(celeryWorker(project.python, { app: "dagster_celery.app", queue }, options)),
      ),
    );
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

  test("a password in the executor's config is kept nowhere, so a re-execution asks for it", async () => {
    const { project, broker } = cluster;
    const config = { execution: { config: { broker: broker.url, backend: "rpc://" } } };
    const run = await cluster.launchJob("whole_steps", { config });
    await cluster.cancel(run);
    const { calls } = await project.runner();
    const again = await calls.reexecute({ runtime: project.runtime, run, from: { kind: "start" } });
    expect(again).toMatchObject({ problem: { message: expect.stringContaining("was not kept") } });

    const files = globSync(`${project.scratch}/**`).filter((path) =>
      statSync(path, { throwIfNoEntry: false })?.isFile(),
    );
    expect(files.filter((path) => readFileSync(path).includes(run)).length).toBeGreaterThan(1);
    expect(files.filter((path) => readFileSync(path).includes(broker.password))).toEqual([]);
  });
}
