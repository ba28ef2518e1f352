import { expect, test } from "vitest";
import type { Cluster } from "./cluster.ts";

export function faultTests(cluster: Cluster) {
  test("a killed worker's task runs again", async () => {
    const worker = await cluster.worker("killed");
    const run = await cluster.launchJob("killed");
    await cluster.noted("killed started");
    await worker.kill();
    await cluster.waitsFor(run, { on: "queue", depth: 1, workers: 0 });

    cluster.release("killed");
    await cluster.worker("killed");
    expect(await cluster.outcome(run)).toBe("succeeded");
    expect(cluster.notes("killed").map((line) => line.split(" ")[1])).toEqual([
      "started",
      "started",
      "finished",
      "gave",
    ]);
  });

  test("canceling with no worker up takes those tasks off the queue, and no other", async () => {
    const runs = [];
    for (const depth of [1, 2, 3]) {
      runs.push(await cluster.launchJob("unheard"));
      await cluster.waitsFor(runs.at(-1)!, { on: "queue", depth });
    }
    const [kept, ...canceled] = runs;
    await Promise.all(canceled.map((run) => cluster.cancel(run)));
    expect(await cluster.outcome(canceled[0]!)).toBe("canceled");
    await cluster.waitsFor(kept!, { on: "queue", depth: 1 });

    cluster.release("unheard");
    await cluster.worker("unheard");
    expect(await cluster.outcome(kept!)).toBe("succeeded");
    expect(cluster.notes("unheard started")).toHaveLength(1);
  });

  test("a worker passes over a task that nobody waits for", async () => {
    const { project } = cluster;
    await project.script(`
      from daglens_remote.broker import broker_at
      from daglens_remote.delivery import Delivery, Task
      delivery = Delivery(broker_at(None), Task("hold", "main", ["forsaken"]))
      next(delivery.updates())
      delivery.broker.stop_listening()
      delivery.broker.unmark(delivery.reply_queue)`);
    await cluster.worker("main");
    expect(await cluster.outcome(await project.launch("recovering"))).toBe("succeeded");
    expect(cluster.notes("forsaken")).toEqual([]);
  });

  test("canceling stops a running task", async () => {
    const worker = await cluster.worker("stopped");
    const run = await cluster.launchJob("stopped");
    await cluster.noted("stopped started");
    await cluster.cancel(run);
    await worker.waitFor(/Terminating/);
    // The worker has one process, so the next task starts only if the first has ended.
    const next = await cluster.launchJob("stopped");
    await cluster.noted("stopped started", 2);
    cluster.release("stopped");
    expect([await cluster.outcome(run), await cluster.outcome(next)]).toEqual([
      "canceled",
      "succeeded",
    ]);
    expect(cluster.notes("stopped finished")).toHaveLength(1);
  });

  test("a task that would outlast the broker's timeout is stopped, and says what to raise", async () => {
    await cluster.worker("limited", { BROKER_TIMEOUT: "3" });
    const outcome = await cluster.outcome(await cluster.launchJob("limited"));
    expect(outcome).toMatch(/^failed: .*time limit.*`broker_timeout`/s);
  });

  test("a wrong password, or no broker, fails at once and shows no password", async () => {
    const { project, broker } = cluster;
    const attempt = (url: string) =>
      project.script(
        `
        import sys
        from daglens_remote import RemoteError
        from daglens_remote.broker import broker_at
        from daglens_remote.delivery import Delivery, Task
        try:
            list(Delivery(broker_at(sys.argv[1]), Task("hold", "main")).updates())
        except RemoteError as error:
            print(error)`,
        url,
      );
    const [wrong, malformed, other] = await Promise.all(
      ["hunter2", "hunter2/x"]
        .map((given) => broker.url.replace(broker.password, given))
        .concat("memory://")
        .map(attempt),
    );
    expect(wrong).toMatch(/^The broker at 127\.0\.0\.1:\d+ refused: .*ACCESS_REFUSED/);
    expect(malformed).toContain("Percent-encode");
    expect(other).toContain("must start with amqp://");
    expect(`${wrong}${malformed}`).not.toContain("hunter2");
  });
}
