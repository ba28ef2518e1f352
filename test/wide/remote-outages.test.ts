/** Each of these waits out a real timeout, or a broker's restart. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { addressFile, projectFolder } from "../../runner/client/project-folder.ts";
import { startRabbitMq } from "../../scripts/remote/brokers.ts";
import { Cluster } from "../remote/cluster.ts";
import { queuedRuns } from "../remote/queued-runs.ts";

const cluster = new Cluster();
const { startWorker, launch, reachesSecond } = queuedRuns(cluster);
beforeAll(() => cluster.start());
afterAll(() => cluster.stop());

test("a task that an outage loses is sent again, and a worker that has one says so", async () => {
  const following = cluster.project.script(`
    import socket
    from daglens_remote.broker import broker_at
    from daglens_remote.delivery import Delivery, Finished, Started, Task
    with Delivery(broker_at(None), Task("hold", "lost", ["lost"])) as delivery:
        broker, task, updates = delivery.broker, delivery.task, delivery.updates()
        next(updates)
        broker.withdraw(task.queue, task.id)
        broker.connection.connection.sock.shutdown(socket.SHUT_RDWR)
        print("lost in an outage", file=open("out.txt", "a"), flush=True)
        for update in updates:
            if isinstance(update, Started):
                while not broker.is_with_worker(task.id):
                    pass
                print(broker.is_with_worker("another"))
                open("lost.go", "w").close()
            if isinstance(update, Finished):
                print(update.result)`);
  await cluster.noted("lost in an outage");
  await cluster.worker("lost");
  expect(await following).toBe("False\nlost");
});

test("a started task that an outage loses is sent again, though its queue never empties", async () => {
  const seen = await cluster.project.script(`
    import socket
    from daglens_remote.broker import broker_at
    from daglens_remote.delivery import Delivery, Task
    with Delivery(broker_at(None), Task("hold", "busy", ["busy"])) as delivery:
        broker, task, updates = delivery.broker, delivery.task, delivery.updates()
        next(updates)
        broker.publish("busy", [], correlation_id="another")
        print(broker.holds("busy", task.id))
        delivery.note_start("a worker whose reply is lost")
        broker.withdraw("busy", task.id)
        print(broker.holds("busy", task.id))
        broker.connection.connection.sock.shutdown(socket.SHUT_RDWR)
        next(update for update in updates if getattr(update, "messages", 0) == 2)
        print(broker.holds("busy", task.id))`);
  expect(seen).toBe("True\nFalse\nTrue");
});

test("a broker's crash loses neither a running task nor a queued one", async () => {
  await cluster.worker("restarted");
  const [running, queued] = [
    await cluster.launchJob("restarted"),
    await cluster.launchJob("parked"),
  ];
  await cluster.waitsFor(running, { on: "task" });
  await cluster.waitsFor(queued, { on: "queue", depth: 1 });

  await cluster.broker.kill();
  await cluster.waitsFor(running, { on: "broker" });
  await cluster.waitsFor(queued, { on: "broker" });
  cluster.release("restarted");
  cluster.release("parked");
  await cluster.noted("restarted finished");
  await cluster.broker.start();

  await cluster.worker("parked");
  // Should a run hang, this shows which one, and on what.
  for (const run of [running, queued]) await cluster.waitsFor(run);
  expect([await cluster.outcome(running), await cluster.outcome(queued)]).toEqual([
    "succeeded",
    "succeeded",
  ]);
  expect(cluster.notes("parked")).toEqual([
    "parked started",
    "parked finished",
    "parked gave parked",
  ]);
});

test("a broker that is short of memory fails the task, and says why", async () => {
  const blocked = await startRabbitMq("vm_memory_high_watermark.absolute = 1");
  onTestFinished(() => blocked.remove());
  const script = `
    import sys
    from daglens_remote import RemoteError
    from daglens_remote.broker import broker_at
    from daglens_remote.delivery import Delivery, Task
    broker = broker_at(sys.argv[1], {"broker_transport_options": {"read_timeout": 3}})
    try:
        with Delivery(broker, Task("hold", "main")) as delivery: list(delivery.updates())
    except RemoteError as error:
        print(error)`;
  expect(await cluster.project.script(script, blocked.url)).toMatch(/takes no messages/);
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
  const run = await launch("deserted");
  await reachesSecond(run);
  const folder = projectFolder(project.root, join(project.dataFolder, "worker"));
  process.kill(JSON.parse(readFileSync(addressFile(folder), "utf8")).pid, "SIGKILL");
  expect(await cluster.outcome(run)).toBe(
    "failed: The worker that took this run stopped reporting.",
  );
});
