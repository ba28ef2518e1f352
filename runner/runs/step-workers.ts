/** Supplies a run with workers that hold its plan, from the fork point that its import allows. */
import type { RunDetails, RunId } from "../../common/model/run.ts";
import { ProblemError } from "../problem-error.ts";
import { withoutCode } from "../python/fork-point.ts";
import { dismiss, type Host } from "../python/host.ts";
import type { Worker } from "../python/worker.ts";
import { HostForks } from "./host-forks.ts";

export interface StepWorker {
  worker: Worker;
  /** Settles once the worker can execute. Importing the user's code may be slow, or fail. */
  ready: Promise<unknown>;
  /** What that import printed, less the lines that an earlier one in the run did. */
  importOutput(): string;
}

interface RunSetting {
  id: RunId;
  recipe: string;
  forkHost: boolean;
  onFallback: (fork: RunDetails["fork"]) => void;
}

export class StepWorkers {
  private readonly host: Host;
  private readonly run: RunSetting;
  private readonly importLines = new Set<string>();
  private forks?: HostForks;
  /** A host that cannot be forked is as good as a fresh import, so it runs the first step itself. */
  private unusedHost?: Worker;

  constructor(host: Host, run: RunSetting) {
    this.host = host;
    this.run = run;
    if (run.forkHost) this.forks = new HostForks(host);
    else this.unusedHost = host.worker;
  }

  /** `others` counts the steps that are still to start, so that a worker is kept ready for them. */
  async take(others: { waiting?: number; queued?: number }): Promise<StepWorker> {
    const { python, env, location, libraries } = this.host;
    const planned = this.unusedHost ?? (await this.forkHost());
    this.unusedHost = undefined;
    const usable = planned?.isAlive ? planned : undefined;
    const taken = usable ?? python.newWorker(env, libraries);
    if ((others.waiting ?? others.queued) && !this.forks) void python.prepare(libraries);
    // With steps queued, every core has better things to do.
    if (others.waiting && !others.queued) this.forks?.prepare(this.run.id);
    if (usable) {
      const importOutput = (): string => this.newOutputOf(this.host.worker);
      return { worker: usable, ready: Promise.resolve(), importOutput };
    }

    const { recipe } = this.run;
    const worker = await taken;
    const ready = worker
      .call("load", { location, recipe })
      .then(() => worker.call("replan", { recipe }));
    return { worker, ready, importOutput: () => this.newOutputOf(worker) };
  }

  async close(): Promise<void> {
    await this.forks?.close();
    if (this.unusedHost) await dismiss(this.host.python, this.unusedHost);
  }

  private newOutputOf(importer: Worker): string {
    const lines = importer.takeOutput().split(/(?<=\n)/);
    const fresh = lines.filter((line) => !this.importLines.has(line));
    for (const line of fresh) this.importLines.add(line);
    return fresh.join("");
  }

  private async forkHost(): Promise<Worker | undefined> {
    const { forks } = this;
    try {
      return await forks?.take();
    } catch (error) {
      const refused = error instanceof ProblemError && error.problem.kind === "refused";
      const cause = refused ? error.message : "The process that held the code ended";
      this.run.onFallback(withoutCode(this.host.libraries, cause));
      this.forks = undefined;
      forks?.retire();
      return undefined;
    }
  }
}
