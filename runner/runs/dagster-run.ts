/** Keeps a run's twin in the user's Dagster instance up to date, through the clerk. */
import { errorHeadline, type PythonError } from "../../common/model/python-error.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import type { RunId, RunState } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import { errorOf } from "../problem-error.ts";
import type { WarmPython } from "../python/warm-python.ts";
import type { Worker } from "../python/worker.ts";

// Terminate in Dagster's UI only sets the run's status, so it has to be looked for.
const terminatePollMs = 1_000;
// Hundreds of runs may be waiting for remote tasks, and one clerk looks for them all.
const pollMsPerRun = 100;
const polling = new Set<DagsterRun>();

export class DagsterRun {
  private readonly python: WarmPython;
  private readonly run: RunId;
  private readonly job: string;
  private writes: Promise<unknown> = Promise.resolve();
  private failure?: PythonError;
  private poll?: NodeJS.Timeout;

  /** From here on, the run is closed in the instance even if the runner is killed. */
  constructor(python: WarmPython, run: RunId, job: string) {
    this.python = python;
    this.run = run;
    this.job = job;
    this.write((clerk) => clerk.call("watchRun", { run }));
  }

  onTerminate(cancel: () => void): void {
    const { run } = this;
    const look = (): void =>
      this.write(async (clerk) => {
        if (await clerk.call("isCanceling", { run }).catch(() => false)) cancel();
        if (!polling.has(this)) return;
        this.poll = setTimeout(look, Math.max(terminatePollMs, polling.size * pollMsPerRun));
      });
    polling.add(this);
    look();
  }

  /** For the outcomes that the scheduler decides: a skip, and a failure or retry after a crash. */
  record(event: RunEvent): void {
    this.write((clerk) => clerk.call("recordStep", { run: this.run, job: this.job, event }));
  }

  /** Returns why the instance is not up to date, if it is not. */
  async end(
    state: RunState,
    failed: Step[],
    error?: PythonError,
  ): Promise<PythonError | undefined> {
    clearTimeout(this.poll);
    polling.delete(this);
    const steps = failed.length > 0 && `Steps failed: ${failed.map(({ key }) => key).join(", ")}.`;
    const message = steps || (error ? errorHeadline(error) : `The run ${state}.`);
    this.write((clerk) => clerk.call("endRun", { run: this.run, state, message }));
    await this.writes;
    return this.failure;
  }

  /** A clerk that was killed is replaced, and asked again. */
  private write(request: (clerk: Worker) => Promise<unknown>): void {
    const attempt = async (): Promise<unknown> => request(await this.python.clerk.get());
    this.writes = this.writes
      .then(() => attempt().catch(attempt))
      .catch((thrown: unknown) => {
        const error = errorOf(thrown);
        const message = `The Dagster instance could not be updated: ${error.message}`;
        this.failure ??= { ...error, message };
      });
  }
}
