/** Forks a run's steps from its host, the next one ahead of time if it would otherwise be waited for. */
import type { RunId } from "../../common/model/run.ts";
import type { Answer } from "../python/contract/calls.ts";
import { ForkParent } from "../python/fork-parent.ts";
import { dismiss, type Host } from "../python/host.ts";
import type { Worker } from "../python/worker.ts";

type Changed = NonNullable<Answer<"changed">>;

// A spare saves some 25 ms, which is not worth its memory behind a step that takes longer than this.
const spareLifeMs = 2_000;

export class HostForks {
  private readonly host: Host;
  private readonly parent: ForkParent;
  private spare?: { worker: Promise<Worker>; expiry: NodeJS.Timeout };

  constructor(host: Host) {
    this.host = host;
    this.parent = new ForkParent(host.worker, (child) => void host.python.reaper.end(child));
  }

  /** Rejects if the host has ended. */
  async take(): Promise<{ worker: Worker } | { changed: Changed }> {
    const changed = await this.host.worker.call("changed", {});
    if (changed) return { changed };
    const spare = await this.takeSpare()?.catch(() => undefined);
    return { worker: spare?.isAlive ? spare : await this.fork() };
  }

  prepare(run: RunId): void {
    if (this.spare) return;
    const worker = this.fork();
    worker.then(
      (forked) => forked.tell("openRun", { run }),
      () => undefined,
    );
    this.spare = { worker, expiry: setTimeout(() => void this.dropSpare(), spareLifeMs) };
  }

  /** The host stays until the steps that it has forked have ended. */
  retire(): void {
    const { python, worker } = this.host;
    void this.dropSpare();
    this.parent.retire();
    void worker.ended.then(() => python.reaper.forget(worker));
  }

  async close(): Promise<void> {
    await this.dropSpare();
    await dismiss(this.host.python, this.host.worker);
  }

  private async fork(): Promise<Worker> {
    return this.host.python.enrol(await this.parent.fork(), {});
  }

  private takeSpare(): Promise<Worker> | undefined {
    const { spare } = this;
    this.spare = undefined;
    clearTimeout(spare?.expiry);
    return spare?.worker;
  }

  /** It is killed, since the import's exit handlers must run only for a step. */
  private async dropSpare(): Promise<void> {
    const worker = await this.takeSpare()?.catch(() => undefined);
    if (worker) await this.host.python.reaper.end(worker);
  }
}
