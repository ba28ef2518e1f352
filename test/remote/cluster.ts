/** One broker and one project for all the suites of remote.test.ts. Each test has its own queue. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFailed, onTestFinished } from "vitest";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { startRabbitMq, type Broker } from "../../scripts/remote/brokers.ts";
import { celeryWorker, type Service } from "../../scripts/remote/service.ts";
import { installCelery } from "../../scripts/setup/brokers.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { Project } from "../support/project.ts";

export const generously = { timeout: 180_000, interval: 100 };

export class Cluster {
  broker!: Broker;
  project!: Project;

  async start() {
    installCelery();
    const files = ["definitions.py", "tasks.py"].map((name) => [
      name,
      readFileSync(join(import.meta.dirname, name), "utf8"),
    ]);
    this.broker = await startRabbitMq();
    const env = { CELERY_BROKER_URL: this.broker.url };
    this.project = new Project(Object.fromEntries(files), { env });
  }

  async stop() {
    await this.broker?.remove();
    await this.project?.close();
  }

  /** A worker with no Dagster, for the length of the test. */
  worker(queue: string, env: Record<string, string> = {}, concurrency = 1) {
    const options = { cwd: this.project.root, env: { ...this.project.env, ...env } };
    const app = { app: "tasks", queue, concurrency };
    return forThisTest(celeryWorker(testPython("celery-tasks"), app, options));
  }

  async launchJob(name: string, spec: Partial<RunSpec> = {}, env: Record<string, string> = {}) {
    const { project } = this;
    const { calls } = await project.runner();
    const runtime = { ...project.runtime, env: { ...project.env, ...env } };
    const selection = { kind: "job", name } as const;
    return valueOf(
      await calls.launch({ runtime, spec: { location: project.location, selection, ...spec } }),
    );
  }

  async cancel(run: RunId) {
    await (await this.project.runner()).calls.cancel(run);
  }

  /** Lets the task or step of that name finish. */
  release(name: string) {
    this.project.write({ [`${name}.go`]: "" });
  }

  notes(about: string) {
    return this.project.notes().filter((line) => line.startsWith(about));
  }

  noted(line: string, times = 1) {
    return expect.poll(() => this.notes(line).length, generously).toBe(times);
  }

  /** Waits until the run's waiting steps, in order, wait for these things. */
  waitsFor(run: RunId, ...waits: object[]) {
    const current = async () =>
      (await this.project.details(run)).steps.flatMap((s) => s.wait ?? []);
    return expect.poll(current, generously).toMatchObject(waits);
  }

  async outcome(run: RunId) {
    const { summary, steps, error } = await this.project.ended(run);
    const errors = [error, ...steps.map((step) => step.error)].flatMap((e) => e?.message ?? []);
    return [summary.state, ...errors].join(": ");
  }
}

export function forThisTest(starting: Promise<Service>) {
  onTestFailed(async () => console.log((await starting).output));
  onTestFinished(async () => (await starting).kill());
  return starting;
}
