/** Starts a broker and two workers on different queues, and runs examples/remote-steps on them. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startRabbitMq } from "./remote/brokers.ts";
import { celeryWorker } from "./remote/service.ts";
import { installBrokers, installCelery } from "./setup/brokers.ts";
import { root, run } from "./setup/checkout.ts";

const example = join(root, "examples", "remote-steps");

installBrokers();
const { pipeline, tasks } = installCelery();
run(process.execPath, "scripts/build.ts", "cli", "runner");
// Leaving by `exit` ends the broker and the workers too.
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));

console.log("Starting RabbitMQ on loopback");
const broker = await startRabbitMq();
const env = { ...process.env, CELERY_BROKER_URL: broker.url };
console.log("Starting workers on the queues `render` and `survey`");
const workers = await Promise.all(
  ["render", "survey"].map((queue) =>
    celeryWorker(tasks, { app: queue, queue }, { cwd: join(example, "tasks"), env }),
  ),
);

const command = [
  join(root, "bin", "daglens"),
  "materialize",
  "--select",
  "*",
  "--python",
  pipeline,
];
const daglens = spawn(process.execPath, command, {
  cwd: join(example, "pipeline"),
  env,
  stdio: "inherit",
});
const [code] = (await once(daglens, "exit")) as [number | null];
process.exitCode = code ?? 1;
await Promise.all(workers.map((worker) => worker.kill()));
await broker.remove();
