/** Forks a run's steps from its host, the next one ahead of time if it would otherwise be waited for. */
import type { RunId } from "../../../common/model/run.ts";
import type { Reaper } from "../reaper.ts";
import type { Importer, StepExecutor } from "../roles.ts";
import type { Changed, Copies, StepsLeft } from "../supply.ts";
import { ForkParent } from "./fork-parent.ts";

// A spare saves some 25 ms, which is not worth its memory behind a step that takes longer than this.
const spareLifeMs = 2_000;
// Enough for a process to end, and too short for anyone to save a file and expect it to count.
const checkLifeMs = 50;

export class HostForks implements Copies {
  private readonly host: Importer;
  private readonly run: RunId;
  private readonly reaper: Reaper;
  private readonly parent: ForkParent;
  private spare?: { worker: Promise<StepExecutor>; expiry: NodeJS.Timeout };

  /** Stamps are checked while the last step's process is still ending. */
  private early?: { at: number; changed: Promise<Changed | null> };

  constructor(host: Importer, run: RunId, reaper: Reaper) {
    this.host = host;
    this.run = run;
    this.reaper = reaper;
    this.parent = new ForkParent(host, reaper);
  }

  async take(): Promise<{ worker: StepExecutor } | { changed: Changed }> {
    const { early } = this;
    const isFresh = early && performance.now() - early.at < checkLifeMs;
    const changed = await (isFresh ? early : this.check()).changed;
    if (changed) return { changed };
    const spare = await this.takeSpare()?.catch(() => undefined);
    return { worker: spare?.isAlive ? spare : await this.fork() };
  }

  expect({ waiting, queued }: StepsLeft): void {
    // With steps queued, every core has better things to do.
    if (this.spare || !waiting || queued) return;
    const worker = this.fork();
    worker.then(
      (forked) => {
        forked.callAndForget("copyHotPages", {});
        forked.callAndForget("openRun", { run: this.run });
      },
      () => undefined,
    );
    this.spare = { worker, expiry: setTimeout(() => void this.dropSpare(), spareLifeMs) };
  }

  /** The host stays until the steps that it has forked have ended. */
  retire(): void {
    void this.dropSpare();
    this.parent.retire();
    void this.host.ended.then(() => this.reaper.forget(this.host));
  }

  async close(): Promise<void> {
    await this.dropSpare();
    await this.reaper.dismiss(this.host);
  }

  private async fork(): Promise<StepExecutor> {
    const worker = await this.reaper.enrol(await this.parent.fork(), {});
    let hasFinished = false;
    worker.onFinished = () => {
      hasFinished = true;
      this.early = this.check();
      this.early.changed.catch(() => undefined);
    };
    void worker.ended.then(() => {
      // One that crashed has not said when its last code ran.
      if (!hasFinished) this.early = undefined;
    });
    return worker;
  }

  private check(): { at: number; changed: Promise<Changed | null> } {
    return { at: performance.now(), changed: this.host.call("changed", {}) };
  }

  private takeSpare(): Promise<StepExecutor> | undefined {
    const { spare } = this;
    this.spare = undefined;
    clearTimeout(spare?.expiry);
    return spare?.worker;
  }

  /** It is killed, since the import's exit handlers must run only for a step. */
  private async dropSpare(): Promise<void> {
    const worker = await this.takeSpare()?.catch(() => undefined);
    if (worker) await this.reaper.end(worker);
  }
}
