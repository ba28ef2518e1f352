/** Tells the user's receiver how each run ends, if the run's environment names one. */
import { ProblemError, refusal } from "../../common/protocol/problem-error.ts";
import type { Context } from "../project/project.ts";
import type { WarmPython } from "../python/warm-python.ts";
import type { Runner } from "../runner.ts";
import type { Run } from "../runs/run.ts";
import { Outbox } from "./outbox.ts";
import { receiverFrom, variableNames } from "./receiver.ts";

type Setting = ReturnType<typeof receiverFrom>;

export class Webhooks {
  private readonly runner: Runner;
  private readonly settings = new WeakMap<WarmPython, Setting>();
  private readonly outboxes = new Map<string, Outbox>();

  constructor(runner: Runner) {
    this.runner = runner;
    runner.launcher.observe((run, launch, context) => {
      // A run from a queue is announced by its launcher.
      if (!launch.taken) this.announce(run, context).catch(console.error);
    });
  }

  /** Sends what is owed. Returns a refusal instead if the settings are wrong. */
  async resume(context: Context): Promise<Outbox | ProblemError | undefined> {
    const receiver = await this.settingOf(context.python);
    if (receiver === undefined) return undefined;
    if (typeof receiver === "string") return refusal("invalid-webhook", { cause: receiver });
    const key = `${context.history.database.path} ${receiver.id}`;
    const outbox =
      this.outboxes.get(key) ?? new Outbox(context.history, receiver, this.runner.lifetime);
    this.outboxes.set(key, outbox);
    outbox.receiver = receiver;
    outbox.flush();
    return outbox;
  }

  private async announce(run: Run, context: Context): Promise<void> {
    const outbox = await this.resume(context);
    if (outbox instanceof ProblemError) run.journal.run.notices.push(outbox.message);
    if (!(outbox instanceof Outbox)) return;
    outbox.expect(run.journal.summary.id);
    await run.over;
    outbox.flush();
  }

  /** Python is asked, since it has read `.env`. An edit to that file brings a new one. */
  private async settingOf(python: WarmPython): Promise<Setting> {
    if (!this.settings.has(python)) {
      const clerk = await python.clerk.get();
      this.settings.set(
        python,
        receiverFrom(await clerk.call("variables", { names: variableNames })),
      );
    }
    return this.settings.get(python);
  }
}
