import { globSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { testPython } from "../../scripts/setup/python.ts";
import { project as scratchProject } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";
import { generously, type Cluster } from "./cluster.ts";

export function proxyStepTests(cluster: Cluster) {
  test("a task waits for a worker, and then reports progress, logs and metadata live", async () => {
    const { project } = cluster;
    const run = await project.launch("scan");
    await cluster.waitsFor(run, { on: "queue", queue: "main", depth: 1, workers: 0 });

    await cluster.worker("main");
    await cluster.waitsFor(run, { on: "task", worker: expect.stringMatching(/^main@/) });
    const metadata = { rows: { kind: "number", value: 49 } };
    const progress = async () => (await project.details(run)).steps[0]!.progress;
    await expect
      .poll(progress, generously)
      .toEqual({ fraction: 0.5, message: "halfway", metadata });
    const text = expect.stringMatching(/^using amqp:\/\/daglens:\*\*\*@/);
    const logged = expect.objectContaining({ type: "logged", level: "warning", text });
    await expect.poll(() => project.events(run), generously).toContainEqual(logged);

    cluster.release("scan");
    expect(await cluster.outcome(run)).toBe("succeeded");
    const materialized = (await project.events(run)).find(({ type }) => type === "materialized");
    expect(materialized).toMatchObject({ asset: "scan", metadata });
    expect((await project.details(run)).fork.point).toBe("code");
  });

  test("two versions run side by side, under Daglens and under plain Dagster alike", async () => {
    const { project } = cluster;
    await cluster.worker("main");
    const selection = "local,first_version,second_version";
    expect(await cluster.outcome(await project.launch(selection))).toBe("succeeded");
    await project.script(`
      import dagster, definitions as d
      assert dagster.materialize([d.local, d.first_version, d.second_version]).success`);
    expect(cluster.notes("v")).toEqual(["v1 42", "v2 '4242'", "v1 42", "v2 '4242'"]);
  });

  test("each way of failing names its cause, and a step can catch it", async () => {
    await cluster.worker("main");
    const { steps } = await cluster.project.run("group:failing,recovering");
    const errors = Object.fromEntries(steps.map(({ key, error }) => [key, error?.message]));
    expect(errors).toEqual({
      raising: expect.stringMatching(/ValueError: no such room\n.*tasks\.py/s),
      unknown: expect.stringContaining("The workers on that queue have no task of this name."),
      poisonous: expect.stringContaining("was started 5 times and never finished"),
      not_json: expect.stringContaining("The arguments of double.v1 are not JSON"),
      impatient: "double.v1 was canceled after 0.1 seconds.",
      recovering: undefined,
    });
    expect(cluster.notes("caught")).toEqual([
      "caught raise on the queue main failed. ValueError: no such room",
    ]);
  });

  test("waiting steps give up their slot", async () => {
    const run = await cluster.launchJob("one_slot");
    await cluster.waitsFor(run, ...Array(4).fill({ on: "queue", depth: 4 }));
    await cluster.worker("slots");
    expect(await cluster.outcome(run)).toBe("succeeded");
    expect(cluster.notes("one_slot")).toEqual(["one_slot total 12"]);
  });

  test("a solid of Dagster 0.11 is a proxy too", async () => {
    const source = `
      from dagster import pipeline, solid
      from daglens_remote import remote

      @solid
      @remote("double.v1", queue="main")
      def doubled(context):
          return (yield {"number": 4})

      @solid
      def show(context, number):
          print("got", number)

      @pipeline
      def sums():
          show(doubled())`;
    const env = { CELERY_BROKER_URL: cluster.broker.url };
    const solids = scratchProject(
      { "definitions.py": dedent(source) },
      { environment: "solids", env },
    );
    // Lent by another environment, which spares installing one more.
    const lender = dirname(dirname(testPython("celery-tasks")));
    for (const path of globSync(`${lender}/lib/*/site-packages/{daglens_remote,kombu,amqp,vine}`)) {
      symlinkSync(path, join(solids.root, basename(path)));
    }
    await cluster.worker("main");
    const { code, output } = await solids.daglens("run", "-f", "definitions.py");
    expect({ code, output }).toEqual({ code: 0, output: expect.stringContaining("got 8") });
  });
}
