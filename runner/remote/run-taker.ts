/** The worker's end of a run queue: takes runs, launches them here, and reports back. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { RunId } from "../../common/model/run.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Taking } from "../../common/protocol/remote.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { errorOf } from "../outcomes.ts";
import type { Context } from "../project/project.ts";
import type { RunEnding, RunMessage, TaskState } from "../python/contract/remote.ts";
import type { Courier } from "../python/roles.ts";
import type { Runner } from "../runner.ts";
import type { Run } from "../runs/run.ts";
import { within } from "../within.ts";

const reportMs = 200;
const heartbeatMs = 3_000;
const offlineRetryMs = 1_000;

interface Request {
  runtime: Runtime;
  locations: CodeLocation[];
  queue: string;
}

export class RunTaker {
  private readonly runner: Runner;
  /** The process that listened last and got nothing. One that gets a run stays with that run. */
  private idle?: { courier: Courier; python: Context["python"] };

  constructor(runner: Runner) {
    this.runner = runner;
  }

  take(request: Request): Promise<Taking> {
    const release = this.runner.lifetime.hold();
    return new Promise((reportTaking, refused) => {
      this.runner.project
        .withPython(request.runtime, (context) => this.listen(context, request, reportTaking))
        .catch(refused)
        .finally(release);
    });
  }

  private async listen(
    context: Context,
    request: Request,
    reportTaking: (taking: Taking) => void,
  ): Promise<void> {
    const courier = await this.courierFor(context);
    const { python } = context;
    try {
      const { taken, offline } = await courier.call("takeRun", { queue: request.queue });
      // After an outage a run may come again, here or to another worker than the one that has it.
      if (taken && !(await isKnown(context, taken.run.id))) {
        const reporter = new Reporter(courier, taken.replyTo, context);
        await reporter.follow(this.launch(request, taken.run, reportTaking));
      } else {
        reportTaking(
          offline === undefined ? { kind: "none" } : { kind: "offline", address: offline },
        );
        this.idle ??= { courier, python };
      }
    } finally {
      if (this.idle?.courier !== courier) await python.reaper.dismiss(courier);
    }
  }

  private async courierFor({ python, env }: Context): Promise<Courier> {
    const { idle } = this;
    this.idle = undefined;
    if (idle?.python === python && idle.courier.isAlive) return idle.courier;
    idle?.courier.close();
    return python.newWorker(env, []);
  }

  private async launch(
    { runtime, locations }: Request,
    { id, parent, reused, ...wanted }: RunMessage,
    reportTaking: (taking: Taking) => void,
  ): Promise<Run> {
    try {
      const location = locationNamed(wanted.location, locations);
      const { selection, partition, config, tags } = wanted.spec;
      const spec = { location, selection, partition, config, tags };
      const run = await this.runner.launcher.launch({
        runtime,
        spec,
        taken: { id, parent, reused },
      });
      reportTaking({ kind: "started", run: id });
      return run;
    } catch (error) {
      reportTaking({ kind: "refused", message: errorOf(error).message });
      throw error;
    }
  }
}

async function isKnown({ python, history }: Context, run: RunId): Promise<boolean> {
  return history.runs.has(run) || (await python.clerk.get()).call("hasRun", { run });
}

/** A worker with one location may know it by another name, such as its folder's. */
function locationNamed(name: string, locations: CodeLocation[]): CodeLocation {
  const found = locations.length === 1 ? locations[0] : locations.find((l) => l.name === name);
  if (found) return found;
  const names = locations.map((location) => location.name);
  throw refusal("worker-lacks-location", { name }, { given: name, choices: names });
}

class Reporter {
  private readonly courier: Courier;
  private readonly replyTo: string;
  private readonly context: Context;
  private run?: Run;
  private after = 0;
  private sentAt = 0;

  constructor(courier: Courier, replyTo: string, context: Context) {
    this.courier = courier;
    this.replyTo = replyTo;
    this.context = context;
  }

  async follow(launching: Promise<Run>): Promise<void> {
    const ending = launching.then(
      async (run): Promise<RunEnding> => {
        this.run = run;
        await run.over;
        const { summary, error, fork } = run.journal.run;
        return { state: summary.state as RunEnding["state"], error, fork };
      },
      (thrown: unknown): RunEnding => ({ state: "failed", error: errorOf(thrown) }),
    );
    while (!(await within(reportMs, ending))) await this.sendNews();
    await this.sendNews();
    await this.send({ status: "SUCCESS", result: await ending });
  }

  private async sendNews(): Promise<void> {
    const id = this.run?.journal.summary.id;
    for (;;) {
      const events = id ? this.context.history.runs.events(id, this.after) : [];
      if (events.length === 0 && Date.now() - this.sentAt < heartbeatMs) return this.send({});
      await this.send({ status: "PROGRESS", result: { events } });
      this.after = events.at(-1)?.id ?? this.after;
    }
  }

  /** Waits out a broker that is away. The run goes on meanwhile, and its events are stored. */
  private async send(reply: TaskState): Promise<void> {
    for (; ; await sleep(offlineRetryMs)) {
      const { sent, stop } = await this.courier.call("reportRun", {
        replyTo: this.replyTo,
        ...reply,
      });
      if (stop) this.run?.cancel();
      if (!sent) continue;
      if (reply.status) this.sentAt = Date.now();
      return;
    }
  }
}
