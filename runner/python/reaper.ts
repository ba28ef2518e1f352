/** Ends workers with all that they started. The work is done in `worker/reaper.py`. */
import { randomUUID } from "node:crypto";
import { within } from "../within.ts";
import type { Params } from "./contract/calls.ts";
import { Revived } from "./revived.ts";
import type { NewWorker, ReaperWorker } from "./roles.ts";
import type { Worker } from "./worker.ts";

// Time for `finally` blocks and resource teardown after an interrupt.
const graceMs = 3_000;
// Time for the import's exit handlers. A thread that it started may never end by itself.
const closeGraceMs = 2_000;

export class Reaper {
  private readonly watched = new Map<number, Params<"watch">>();
  private readonly process: Revived<ReaperWorker>;
  private isClosed = false;

  constructor(spawn: () => Promise<ReaperWorker>) {
    this.process = new Revived(async () => {
      const reaper = await spawn();
      for (const watched of this.watched.values()) reaper.callAndForget("watch", watched);
      return { value: reaper, ended: reaper.ended };
    });
  }

  /** Gives the worker `env`, and a variable that marks its descendants as its own. */
  async enrol(worker: NewWorker, env: Record<string, string>): Promise<NewWorker> {
    const watched = { pid: worker.pid, interpreter: worker.interpreterPid, mark: randomUUID() };
    // On Windows, only what a process starts after this belongs to it.
    await this.callTwiceIfNeeded((reaper) => reaper.call("watch", watched));
    this.watched.set(worker.pid, watched);
    worker.callAndForget("adopt", { env: { ...env, DAGLENS_PROCESS: watched.mark } });
    return worker;
  }

  /** After a clean exit, what a step left running is its own affair, as it is under Dagster. */
  async forget({ pid }: Worker): Promise<void> {
    if (this.watched.delete(pid)) (await this.process.get()).callAndForget("forget", { pid });
  }

  /** Asks the worker to stop by `request`, waits briefly, and then ends its whole tree. */
  async stop(worker: Worker, request: () => void): Promise<void> {
    await this.callTwiceIfNeeded((reaper) => reaper.call("survey", { pid: worker.pid }));
    request();
    await within(graceMs, worker.ended);
    await this.end(worker);
  }

  /** Lets it end as Python would. Returns once it has let go of all that its import opened. */
  async dismiss(worker: Worker): Promise<void> {
    worker.close();
    await within(closeGraceMs, worker.ended);
    await this.end(worker);
  }

  async end(worker: Worker): Promise<void> {
    const { pid } = worker;
    if (this.watched.has(pid))
      await this.callTwiceIfNeeded((reaper) => reaper.call("end", { pid }));
    this.watched.delete(pid);
    if (this.isClosed) this.closeIfIdle();
    if (!(await within(graceMs, worker.ended))) worker.kill();
    await worker.ended;
  }

  /** Ends all that is still watched. */
  close(): void {
    this.isClosed = true;
    this.watched.clear();
    this.closeIfIdle();
  }

  closeIfIdle(): void {
    if (this.watched.size === 0) this.process.dismiss((reaper) => reaper.close());
  }

  private async callTwiceIfNeeded(call: (reaper: ReaperWorker) => Promise<null>): Promise<void> {
    const attempt = async (): Promise<null> => call(await this.process.get());
    await attempt().catch(attempt).catch(console.error);
  }
}
