/** Redis forgets what it holds, and its client hides some failures, so it has faults of its own. */
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../../scripts/remote/brokers.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { dedent } from "../support/project.ts";
import type { Cluster } from "./cluster.ts";

const prelude = `
  import os, sys, redis
  os.environ["CELERY_BROKER_URL"] = sys.argv[1]
  sys.path.insert(0, sys.argv[2])
  from daglens_remote import broker as brokers
  from daglens_remote.delivery import Delivery, Started, Task
  from daglens_worker.remote import run_queue
  server = redis.Redis.from_url(sys.argv[1], retry=None)`;

// A run that a worker has taken, with the two ends played by one process.
const takenRun = `
  delivery = Delivery(brokers.broker_at(None), Task(run_queue.TASK, "runs"))
  updates = delivery.updates()
  run_queue._sent.append(run_queue.Sent(delivery, updates))
  next(updates)
  while not (taking := run_queue.take_run("runs")): pass
  def report():
      answer = run_queue.report_run(taking["taken"]["replyTo"])
      print("stop" if answer["stop"] else "go on" if answer["sent"] else "wait")`;

async function ownRedis() {
  const redis = await startRedis();
  onTestFinished(() => redis.remove());
  return redis;
}

export function redisTests(cluster: Cluster) {
  /** The lines that these parts of a script print, with a new Redis as their broker. */
  async function printedBy(...parts: string[]) {
    const source = [prelude, ...parts].map(dedent).join("\n");
    const { url } = await ownRedis();
    const printed = await cluster.project.script(source, url, join(checkout, "dist", "worker"));
    return printed.split("\n");
  }

  test("it serves as the broker, with or without being the result backend", async () => {
    const redis = await ownRedis();
    const env = { CELERY_BROKER_URL: redis.url };
    const canceled = await cluster.launchJob("redis", {}, env);
    await cluster.waitsFor(canceled, { on: "queue", depth: 1 });
    await cluster.cancel(canceled);
    const run = await cluster.launchJob("redis", {}, env);
    await cluster.waitsFor(run, { on: "queue", depth: 1 });
    // This Redis keeps nothing on disk, so the task is lost with it, and is sent again.
    await redis.kill();
    await cluster.waitsFor(run, { on: "broker" });
    await redis.start();
    await cluster.waitsFor(run, { on: "queue", depth: 1 });
    const worker = await cluster.worker("redis", env);
    await cluster.waitsFor(run, { on: "task" });
    cluster.release("redis");
    expect(await cluster.outcome(run)).toBe("succeeded");
    await worker.kill();

    const stored = { ...env, CELERY_RESULT_BACKEND: redis.url };
    await cluster.worker("redis", stored);
    expect(await cluster.outcome(await cluster.launchJob("redis", {}, stored))).toBe("succeeded");
    expect(cluster.notes("redis gave")).toEqual(["redis gave redis", "redis gave redis"]);
  });

  test("a worker waits for a lost mark to be put back, but not for ever", async () => {
    const script = `
      report()
      server.flushall()
      report()
      while not delivery.broker.is_marked(delivery.reply_queue): next(updates)
      report()
      server.flushall()
      run_queue.MARK_GRACE_SECONDS = 0
      report()`;
    expect(await printedBy(takenRun, script)).toEqual(["go on", "wait", "go on", "stop"]);
  });

  test("a run that is canceled just as a worker takes it stops at once", async () => {
    expect(await printedBy(takenRun, "run_queue.leave_run(); report()")).toEqual(["stop"]);
  });

  test("the launcher hears that a run was taken, though its worker says no more", async () => {
    const script = "print(any(isinstance(next(updates), Started) for _ in range(10)))";
    expect(await printedBy(takenRun, script)).toEqual(["True"]);
  });

  test("a search for a task leaves its reports unread, and does not hide an outage", async () => {
    const script = `
      brokers.ANSWER_SECONDS = 0.1
      broker = brokers.broker_at(None)
      try:
          with broker.connected():
              broker.publish("reports", {})
              broker.listen("reports", prefetch=1)
              print(broker.is_with_worker("task"), broker.depth("reports").messages)
              server.shutdown(nosave=True)
              print(broker.is_with_worker("task"))
      except brokers.Unreachable:
          print("unreachable")`;
    expect(await printedBy(script)).toEqual(["False 1", "unreachable"]);
  });

  test("with a prefix on its keys, a task is sent once, and taken off when canceled", async () => {
    const script = `
      broker = brokers.broker_at(None, {"broker_transport_options": {"global_keyprefix": "etl:"}})
      with Delivery(broker, Task("hold", "main")) as delivery:
          updates = delivery.updates()
          depths = {update.messages for update, _ in zip(updates, range(6)) if update}
          print(server.llen("etl:main"), depths)
      print(server.keys("*main*"), server.keys("*.mark"))`;
    expect(await printedBy(script)).toEqual(["1 {1}", "[] []"]);
  });

  test("broker_use_ssl is kept, so nothing is sent in the clear", async () => {
    const script = `
      import ssl
      brokers.RedisBroker.WAITS["socket_timeout"] = 0.5
      broker = brokers.broker_at(None, {"broker_use_ssl": {"ssl_cert_reqs": ssl.CERT_NONE}})
      print(type(next(Delivery(broker, Task("hold", "main")).updates())).__name__, server.keys())`;
    expect(await printedBy(script)).toEqual(["Offline []"]);
  });

  test("a server that falls silent counts as away", async () => {
    const script = `
      brokers.RedisBroker.WAITS["socket_timeout"] = 0.1
      server.client_pause(60_000)
      print(type(next(Delivery(brokers.broker_at(None), Task("hold", "main")).updates())).__name__)`;
    expect(await printedBy(script)).toEqual(["Offline"]);
  });
}
