/** A kept import that does no work itself. Each piece of work gets a fork of it. */
import type { Selection } from "../../../common/model/run.ts";
import type { Reaper } from "../reaper.ts";
import type { Importer } from "../roles.ts";
import type { FrozenImport, KeptImport, Purpose } from "../supply.ts";
import { ForkParent } from "./fork-parent.ts";

export class KeptParent implements KeptImport {
  private readonly worker: Importer;
  private readonly reaper: Reaper;
  private readonly parent: ForkParent;

  constructor(worker: Importer, reaper: Reaper) {
    this.worker = worker;
    this.reaper = reaper;
    // It is killed, since the import's exit handlers run in each fork.
    this.parent = new ForkParent(worker, reaper, () => void reaper.end(worker));
  }

  async lendFirst(
    selection: Selection | undefined,
    describe: (worker: Importer) => Promise<unknown>,
  ): Promise<Importer> {
    const [first, describer] = [await this.fork(selection), await this.fork()];
    void describe(describer)
      .finally(() => this.reaper.end(describer))
      .catch(() => undefined);
    return first;
  }

  isReadyFor(): boolean {
    return true;
  }

  async lend(_purpose: Purpose, selection?: Selection): Promise<Importer | undefined> {
    if (!(await this.worker.call("catchUp", {}).catch(() => false))) return undefined;
    return this.fork(selection).catch(() => undefined);
  }

  takeBack(worker: Importer): Promise<void> {
    return this.reaper.dismiss(worker);
  }

  async freeze(): Promise<FrozenImport> {
    const copy = new KeptParent(await this.fork(), this.reaper);
    return {
      lend: async (use) => {
        const worker = await copy.fork();
        await use(worker).finally(() => copy.takeBack(worker));
      },
      release: () => copy.release(),
    };
  }

  release(): void {
    this.parent.retire();
  }

  private async fork(selection?: Selection): Promise<Importer> {
    // What fails here fails again in the fork, where it is reported.
    if (selection) this.worker.callAndForget("prepareJob", { selection });
    return this.reaper.enrol(await this.parent.fork(), {});
  }
}
