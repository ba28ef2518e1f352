/** A burst of runs that all wait on remote tasks, and the time from a launch to a task's first line. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startRabbitMq } from "../../scripts/remote/brokers.ts";
import { celeryWorker, type Service } from "../../scripts/remote/service.ts";
import { installBrokers, installCelery } from "../../scripts/setup/brokers.ts";
import { dedent, definitions, Project } from "../support/project.ts";
import { median, memoryOf, type Figure } from "./report.ts";

const burstSize = 200;
const samples = 5;
const token = "bench";

const files = {
  ...definitions(`
    import time
    from dagster_celery import celery_executor
    from daglens_remote import remote

    @dg.op
    @remote("work", queue="work")
    def proxy(context):
        note(f"result {(yield {'run': context.run.run_id})}")

    @dg.job
    def proxied():
        proxy()

    @dg.op
    def whole(context):
        note(f"started {context.run.run_id} {time.time() * 1000}")

    @dg.job(executor_def=celery_executor)
    def on_celery():
        whole()

    defs = dg.Definitions(jobs=[proxied, on_celery])`),
  "tasks/tasks.py": dedent(`
    import os, time
    from daglens_remote import worker

    app = worker.create_app("bench")

    @app.task(name="work")
    def work(run):
        with open("../out.txt", "a") as out:
            out.write(f"started {run} {time.time() * 1000}\\n")
        while os.path.exists("../hold"):
            time.sleep(0.1)
        time.sleep(0.2)
        return run`),
};

export async function measure(): Promise<Figure[]> {
  installBrokers();
  const { tasks } = installCelery();
  const broker = await startRabbitMq();
  const env = { CELERY_BROKER_URL: broker.url, DAGLENS_TOKEN: token };
  const project = new Project(files, { env });
  const server = project.start(["serve", "--http", "0", "-f", "definitions.py"]);
  const options = { cwd: join(project.root, "tasks"), env: project.env };
  const taskWorker = () =>
    celeryWorker(tasks, { app: "tasks", queue: "work", concurrency: 4 }, options);
  const starting = [
    taskWorker(),
    taskWorker(),
    celeryWorker(
      project.python,
      { app: "dagster_celery.app", queue: "dagster" },
      { ...options, cwd: project.root },
    ),
  ] as const;
  try {
    const [victim, , stock] = await Promise.all(starting);
    await until(() => server.output.includes("ready") || server.child.exitCode !== null);
    if (server.child.exitCode !== null) throw new Error(server.output);
    const api = new Api(/http:\S+/.exec(server.output)![0]);
    const latencies = await latency(project, api);
    await stock.kill();
    return [...(await burst(project, api, victim)), ...latencies];
  } finally {
    server.child.kill("SIGKILL");
    await Promise.allSettled(starting.map(async (worker) => (await worker).kill()));
    await Promise.all([project.close(), broker.remove()]);
  }
}

async function burst(project: Project, api: Api, victim: Service): Promise<Figure[]> {
  project.remove("out.txt");
  project.write({ hold: "" });
  const start = performance.now();
  const runs = await Promise.all(Array.from({ length: burstSize }, () => api.launch("proxied")));
  for (const run of runs) {
    await until(async () => {
      const { summary, steps } = await project.details(run);
      return summary.state !== "running" || steps[0]?.wait !== undefined;
    });
  }
  const waitingAfter = (performance.now() - start) / 1000;
  let peak = runnerSidePss(project);

  project.remove("hold");
  const noted = (kind: string) => project.notes().filter((line) => line.startsWith(kind));
  await until(() => noted("result").length >= burstSize / 2);
  await victim.kill();
  peak = Math.max(peak, runnerSidePss(project));
  const statuses = [];
  for (const run of runs) statuses.push(await api.ending(run));

  const results = new Set(noted("result"));
  const whole = runs.filter((run, n) => statuses[n] === "SUCCESS" && results.has(`result ${run}`));
  const repeated = noted("started").length - burstSize;
  const seconds = (performance.now() - start) / 1000;
  return [
    {
      name: `Of ${burstSize} runs launched at once, succeeded with their own result`,
      value: whole.length,
      unit: "runs",
      detail: `all waiting after ${waitingAfter.toFixed(0)} s and done after ${seconds.toFixed(0)} s; a killed worker's ${repeated} tasks ran again`,
      target: { atLeast: burstSize },
    },
    {
      name: "Memory on the runner's side while they all wait",
      value: peak / 1e9,
      unit: "GB of PSS",
      detail: `${(peak / burstSize / 1e6).toFixed(1)} MB a run, with the runner and the API`,
      target: { atMost: 6 },
    },
  ];
}

async function latency(project: Project, api: Api): Promise<Figure[]> {
  const lastStart = () =>
    Number(
      project
        .notes()
        .findLast((line) => line.startsWith("started"))!
        .split(" ")[2],
    );
  const typical = async (launch: () => Promise<unknown>, count = samples) => {
    const times = [];
    for (let turn = 0; turn < count; turn++) {
      const start = Date.now();
      await launch();
      times.push(lastStart() - start);
    }
    return median(times);
  };
  const succeed = async (job: string) => {
    const run = await api.launch(job);
    if ((await api.ending(run)) !== "SUCCESS")
      throw new Error(JSON.stringify(await project.details(run)));
  };
  const proxied = await typical(() => succeed("proxied"));
  const whole = await typical(() => succeed("on_celery"));
  const cold = await typical(
    () =>
      project.runPython(
        "-m",
        "dagster",
        "job",
        "execute",
        "-f",
        "definitions.py",
        "-j",
        "on_celery",
      ),
    3,
  );
  // Dagster at its best: no server, no run worker to start, and the code already imported.
  const warm = await project.script(`
    import time, dagster as dg, definitions
    for _ in range(${samples}):
        start = time.time() * 1000
        dg.execute_job(dg.reconstructable(definitions.on_celery), dg.DagsterInstance.get())
        print(float(open("out.txt").read().split()[-1]) - start)`);
  const inProcess = median(warm.split("\n").map(Number));

  const theirs = `dagster-celery ${cold.toFixed(0)} ms by \`dagster job execute\`, and ${inProcess.toFixed(0)} ms from a warm Python`;
  return Object.entries({
    "a proxy step's task": proxied,
    "a step on dagster-celery's worker": whole,
  }).map(([what, ours]) => ({
    name: `From launch to ${what}`,
    value: cold / ours,
    unit: "times as fast",
    detail: `Daglens ${ours.toFixed(0)} ms; ${theirs}`,
  }));
}

class Api {
  private readonly url: string;

  constructor(url: string) {
    this.url = url;
  }

  async launch(job: string) {
    const selector = `{repositoryLocationName: "definitions.py", repositoryName: "__repository__", jobName: "${job}"}`;
    const answer = await this.ask(
      `mutation { answer: launchRun(executionParams: {selector: ${selector}}) {
        ... on LaunchRunSuccess { run { runId } } ... on Error { message } } }`,
    );
    if (!answer.run) throw new Error(answer.message);
    return answer.run.runId;
  }

  async ending(run: string) {
    const status = async () =>
      (await this.ask(`{ answer: runOrError(runId: "${run}") { ... on Run { status } } }`)).status;
    await until(async () => (await status()) !== "STARTED");
    return status();
  }

  private async ask(query: string) {
    const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };
    const response = await fetch(this.url, {
      method: "POST",
      headers,
      body: JSON.stringify({ query }),
    });
    return (await response.json()).data.answer;
  }
}

/** Everything that works in the project, but for the Celery workers. */
function runnerSidePss(project: Project) {
  const workers = new Set(project.processes(join(project.root, "tasks")));
  return memoryOf(project.processes().filter((pid) => !workers.has(pid)));
}

async function until(isSo: () => boolean | Promise<boolean>) {
  for (const deadline = Date.now() + 600_000; !(await isSo()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`Still not so: ${isSo}`);
  }
}
