/** Ends workers with all that they started. The work is done in `worker/reaper.py`. */
import { randomUUID } from "node:crypto";
import { within } from "../within.ts";
import { Revived } from "./revived.ts";
import type { ReaperWorker } from "./roles.ts";
import type { Worker } from "./worker.ts";

// Time for `finally` blocks and resource teardown after an interrupt.
const graceMs = 3_000;

export class Reaper {
  private readonly marks = new Map<number, string>();
  private readonly process: Revived<ReaperWorker>;

  constructor(spawn: () => Promise<ReaperWorker>) {
    this.process = new Revived(async () => {
      const reaper = await spawn();
      for (const [pid, mark] of this.marks) reaper.callAndForget("watch", { pid, mark });
      return { value: reaper, ended: reaper.ended };
    });
  }

  /** Returns the variables that mark the worker's descendants as its own. */
  async watch({ pid }: Worker): Promise<Record<string, string>> {
    const mark = randomUUID();
    this.marks.set(pid, mark);
    (await this.process.get()).callAndForget("watch", { pid, mark });
    return { DAGLENS_PROCESS: mark };
  }

  /** After a clean exit, what a step left running is its own affair, as it is under Dagster. */
  async forget({ pid }: Worker): Promise<void> {
    if (this.marks.delete(pid)) (await this.process.get()).callAndForget("forget", { pid });
  }

  /** Asks the worker to stop by `request`, waits briefly, and then ends its whole tree. */
  async stop(worker: Worker, request: () => void): Promise<void> {
    await this.callTwiceIfNeeded("survey", worker);
    request();
    await within(graceMs, worker.ended);
    await this.end(worker);
  }

  async end(worker: Worker): Promise<void> {
    await this.callTwiceIfNeeded("end", worker);
    this.marks.delete(worker.pid);
    if (!(await within(graceMs, worker.ended))) worker.kill();
    await worker.ended;
  }

  /** Ends all that is still watched. */
  close(): void {
    this.process.dismiss((reaper) => reaper.close());
  }

  closeIfIdle(): void {
    if (this.marks.size === 0) this.close();
  }

  private async callTwiceIfNeeded(call: "survey" | "end", { pid }: Worker): Promise<void> {
    const attempt = async (): Promise<unknown> => (await this.process.get()).call(call, { pid });
    await attempt().catch(attempt).catch(console.error);
  }
}
