/** Gives a run's first step to its host, and each of the others to a spare of the kept import. */
import type { Reaper } from "../reaper.ts";
import type { Importer, StepExecutor } from "../roles.ts";
import {
  isCurrent,
  type Changed,
  type Copies,
  type PlannedRun,
  type StepsLeft,
} from "../supply.ts";
import type { KeptPool } from "./kept-pool.ts";

interface Parts {
  host: Importer;
  kept: KeptPool;
  run: PlannedRun;
  reaper: Reaper;
  onExpect(steps: number): void;
}

// A run that takes longer to start has waited for its turn, and files may have changed meanwhile.
const checkLifeMs = 200;

export class PoolCopies implements Copies {
  private readonly parts: Parts;
  private readonly plannedAt = performance.now();
  private host?: Importer;

  constructor(parts: Parts) {
    this.parts = parts;
    this.host = parts.host;
  }

  async take(): Promise<{ worker: StepExecutor } | { changed: Changed }> {
    const { kept, run, reaper } = this.parts;
    const host = this.takeHost();
    const isFresh = performance.now() - this.plannedAt < checkLifeMs;
    if (host && (isFresh ? host.isAlive : await isCurrent(host))) return { worker: host };
    if (host) void reaper.end(host);

    const taken = await kept.takeSpare();
    if (!("worker" in taken)) return taken;
    const { worker } = taken;
    try {
      await worker.call("verdict", {});
      if (run.startMethod) await worker.call("useStartMethod", { name: run.startMethod });
      await worker.call("replan", { recipe: run.recipe });
    } catch (error) {
      void reaper.end(worker);
      throw error;
    }
    return taken;
  }

  expect({ waiting = 0, queued = 0 }: StepsLeft): void {
    this.parts.kept.spares.expect(this.parts.run.id, waiting + queued);
    this.parts.onExpect(waiting + queued);
  }

  retire(): void {
    void this.close();
  }

  async close(): Promise<void> {
    this.expect({});
    const host = this.takeHost();
    if (host) await this.parts.reaper.dismiss(host);
  }

  private takeHost(): Importer | undefined {
    const { host } = this;
    this.host = undefined;
    return host;
  }
}
