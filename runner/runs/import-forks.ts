/** Forks a run's steps from its host, the next one ahead of time if it would otherwise be waited for. */
import type { RunId } from "../../common/model/run.ts";
import { dismiss, type CodeImport } from "../python/code-import.ts";
import type { Result } from "../python/contract/calls.ts";
import { ForkParent } from "../python/fork-parent.ts";
import type { StepExecutor } from "../python/roles.ts";

type Changed = NonNullable<Result<"changed">>;

// A spare saves some 25 ms, which is not worth its memory behind a step that takes longer than this.
const spareLifeMs = 2_000;
// Enough for a process to end, and too short for anyone to save a file and expect it to count.
const checkLifeMs = 50;

export class ImportForks {
  private readonly codeImport: CodeImport;
  private readonly parent: ForkParent;
  private spare?: { worker: Promise<StepExecutor>; expiry: NodeJS.Timeout };

  /** Stamps are checked while the last step's process is still ending. */
  private early?: { at: number; changed: Promise<Changed | null> };

  constructor(codeImport: CodeImport) {
    this.codeImport = codeImport;
    this.parent = new ForkParent(
      codeImport.worker,
      (child) => void codeImport.python.reaper.end(child),
    );
  }

  /** Rejects if the host has ended. */
  async take(): Promise<{ worker: StepExecutor } | { changed: Changed }> {
    const { early } = this;
    const isFresh = early && performance.now() - early.at < checkLifeMs;
    const changed = await (isFresh ? early : this.check()).changed;
    if (changed) return { changed };
    const spare = await this.takeSpare()?.catch(() => undefined);
    return { worker: spare?.isAlive ? spare : await this.fork() };
  }

  prepare(run: RunId): void {
    if (this.spare) return;
    const worker = this.fork();
    worker.then(
      (forked) => {
        forked.callAndForget("copyHotPages", {});
        forked.callAndForget("openRun", { run });
      },
      () => undefined,
    );
    this.spare = { worker, expiry: setTimeout(() => void this.dropSpare(), spareLifeMs) };
  }

  /** The host stays until the steps that it has forked have ended. */
  retire(): void {
    const { python, worker } = this.codeImport;
    void this.dropSpare();
    this.parent.retire();
    void worker.ended.then(() => python.reaper.forget(worker));
  }

  async close(): Promise<void> {
    await this.dropSpare();
    await dismiss(this.codeImport.python, this.codeImport.worker);
  }

  private async fork(): Promise<StepExecutor> {
    const worker = await this.codeImport.python.enrol(await this.parent.fork(), {});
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
    return { at: performance.now(), changed: this.codeImport.worker.call("changed", {}) };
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
    if (worker) await this.codeImport.python.reaper.end(worker);
  }
}
