/** Keeps a run's twin in the user's Dagster instance up to date, through the clerk. */
import pLimit from "p-limit";
import type { PythonError } from "../../common/model/python-error.ts";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { RunId, RunState } from "../../common/model/run.ts";
import { errorOf } from "../outcomes.ts";
import type { Result } from "../python/contract/calls.ts";
import type { Clerk, Scribe } from "../python/roles.ts";
import type { WarmPython } from "../python/warm-python.ts";
import type { StepWorkers } from "./step-workers.ts";

// Terminate in Dagster's UI only sets the run's status, so it has to be looked for.
const terminatePollMs = 1_000;
// Hundreds of runs may be waiting for remote tasks, and one clerk looks for them all.
const pollMsPerRun = 100;
const polling = new Set<DagsterRun>();

export interface Ending {
  state: RunState;
  /** What went wrong outside the steps' own code. */
  error?: PythonError;
  /** Whether a retry that the instance asks for will be made. */
  retries?: boolean;
}

/** `unrecorded` says why the instance is not up to date, if it is not. */
type Ended = Partial<Result<"endRun">> & { unrecorded?: PythonError };

export class DagsterRun {
  private readonly python: WarmPython;
  private readonly run: RunId;
  private readonly job: string;
  private readonly oneAtATime = pLimit(1);
  private failure?: PythonError;
  private crash?: PythonError;
  private poll?: NodeJS.Timeout;
  /** Has imported the code, so that the events which it writes also reach the job's loggers. */
  private scribe?: Scribe;

  /** From here on, the run is closed in the instance even if the runner is killed. */
  constructor(python: WarmPython, run: RunId, job: string) {
    this.python = python;
    this.run = run;
    this.job = job;
    void this.withClerk((clerk) => clerk.call("watchRun", { run }));
  }

  /** If this fails, so will the steps, and they say why. */
  async openLog(workers: StepWorkers, print: (text: string) => void): Promise<void> {
    const { worker, ready } = await workers.take({});
    try {
      await ready;
      worker.listen({
        event: () => undefined,
        output: (chunk) => print(chunk.toString().trimEnd()),
      });
      await worker.call("openLog", { run: this.run });
      this.scribe = worker;
    } catch {
      await this.python.reaper.dismiss(worker);
    }
  }

  /** `writer` may stand in for the clerk. */
  async start(writer?: Scribe): Promise<void> {
    const start = (worker: Scribe): Promise<null> =>
      worker.call("startRun", { run: this.run, job: this.job });
    await start(this.scribe ?? writer ?? (await this.python.clerk.get()));
  }

  /** For when another tool terminates the run, or marks it as failed. */
  onStop(stop: (state: "canceled" | "failed") => void): void {
    const { run } = this;
    const pollForStop = (): void =>
      void this.withClerk(async (clerk) => {
        const state = await clerk.call("stopOf", { run }).catch(() => null);
        if (!polling.has(this)) return;
        if (state) stop(state);
        this.poll = setTimeout(pollForStop, Math.max(terminatePollMs, polling.size * pollMsPerRun));
      });
    polling.add(this);
    pollForStop();
  }

  /** For the outcomes that the scheduler decides: a skip, and a failure or retry after a crash. */
  record(event: RunEvent): void {
    if (event.type === "failed") this.crash ??= event.error;
    void this.withClerk(async (clerk) => {
      const params = { run: this.run, job: this.job, event };
      const record = (): Promise<null> => clerk.call("recordStep", params);
      return this.scribe?.call("recordStep", params).catch(record) ?? record();
    });
  }

  /** Returns a pool in which other tools' steps leave no place. The step then stays in line for it. */
  async claimSlots(step: StepKey, pools: string[], priority: number): Promise<string | undefined> {
    const params = { run: this.run, step, pools, priority };
    return (await this.withClerk((clerk) => clerk.call("claimSlots", params))) ?? undefined;
  }

  async freeSlots(step: StepKey): Promise<void> {
    await this.withClerk((clerk) => clerk.call("freeSlots", { run: this.run, step }));
  }

  async end({ state, error = this.crash, retries }: Ending): Promise<Ended> {
    clearTimeout(this.poll);
    polling.delete(this);
    const params = { run: this.run, state, error, retries };
    const ended = await this.withClerk(async (clerk) => {
      await this.scribe?.call("endRun", params).catch(() => undefined);
      return clerk.call("endRun", params);
    });
    if (this.scribe) await this.python.reaper.dismiss(this.scribe);
    return { ...ended, unrecorded: this.failure };
  }

  /** Requests take turns. A clerk that was killed is replaced, and asked again. */
  private withClerk<Result>(
    request: (clerk: Clerk) => Promise<Result>,
  ): Promise<Result | undefined> {
    const attempt = async (): Promise<Result> => request(await this.python.clerk.get());
    return this.oneAtATime(() => attempt().catch(attempt)).catch((thrown: unknown) => {
      const error = errorOf(thrown);
      const message = `The Dagster instance could not be updated: ${error.message}`;
      this.failure ??= { ...error, message };
      return undefined;
    });
  }
}
