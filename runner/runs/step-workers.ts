/** Supplies a run with workers that hold its plan, from the fork point that its import allows. */
import type { RunDetails } from "../../common/model/run.ts";
import { ProblemError } from "../problem-error.ts";
import { ForkParent } from "../python/fork-parent.ts";
import { withoutCode } from "../python/fork-point.ts";
import { dismiss, type Host } from "../python/host.ts";
import type { Worker } from "../python/worker.ts";

export interface StepWorker {
  worker: Worker;
  /** Settles once the worker can execute. Importing the user's code may be slow, or fail. */
  ready: Promise<unknown>;
  /** What that import printed, less the lines that an earlier one in the run did. */
  importOutput(): string;
}

export class StepWorkers {
  private readonly host: Host;
  private readonly recipe: string;
  private readonly onFallback: (fork: RunDetails["fork"]) => void;
  private readonly importLines = new Set<string>();
  private parent?: ForkParent;
  /** A host that cannot be forked is as good as a fresh import, so it runs the first step itself. */
  private unusedHost?: Worker;

  constructor(
    host: Host,
    run: { recipe: string; forkHost: boolean; onFallback(fork: RunDetails["fork"]): void },
  ) {
    this.host = host;
    this.recipe = run.recipe;
    this.onFallback = (fork) => run.onFallback(fork);
    const abandon = (child: Worker): void => void host.python.reaper.end(child);
    if (run.forkHost) this.parent = new ForkParent(host.worker, abandon);
    else this.unusedHost = host.worker;
  }

  /** `more` says that other steps are still to start, so that a worker is kept ready for them. */
  async take(more: boolean): Promise<StepWorker> {
    const { python, env, location, libraries } = this.host;
    const planned = this.unusedHost ?? (await this.forkHost());
    this.unusedHost = undefined;
    const usable = planned?.isAlive ? planned : undefined;
    const taken = usable ?? python.newWorker(env, libraries);
    if (more && !this.parent) void python.prepare(libraries);
    if (usable) {
      const importOutput = (): string => this.newOutputOf(this.host.worker);
      return { worker: usable, ready: Promise.resolve(), importOutput };
    }

    const { recipe } = this;
    const worker = await taken;
    const ready = worker
      .call("load", { location, recipe })
      .then(() => worker.call("replan", { recipe }));
    return { worker, ready, importOutput: () => this.newOutputOf(worker) };
  }

  async close(): Promise<void> {
    const { python, worker } = this.host;
    if (this.parent ?? this.unusedHost) await dismiss(python, worker);
  }

  private newOutputOf(importer: Worker): string {
    const lines = importer.takeOutput().split(/(?<=\n)/);
    const fresh = lines.filter((line) => !this.importLines.has(line));
    for (const line of fresh) this.importLines.add(line);
    return fresh.join("");
  }

  private async forkHost(): Promise<Worker | undefined> {
    const { parent, host } = this;
    if (!parent) return undefined;
    try {
      return await host.python.enrol(await parent.fork(), {});
    } catch (error) {
      const refused = error instanceof ProblemError && error.problem.kind === "refused";
      const cause = refused ? error.message : "The process that held the code ended";
      this.onFallback(withoutCode(host.libraries, cause));
      this.parent = undefined;
      parent.retire();
      void host.worker.ended.then(() => host.python.reaper.forget(host.worker));
      return undefined;
    }
  }
}
