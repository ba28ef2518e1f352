/** A process that has imported a code location, and stays so that later work need not import it. */
import type { Selection } from "../../common/model/run.ts";
import type { CodeImport } from "./code-import.ts";
import { ForkParent } from "./fork-parent.ts";
import type { Worker } from "./worker.ts";

/**
 * An import that cannot be shared may read what no stamp shows, such as the clock. It runs no step,
 * and it is questioned for only so long, as the code server of `dagster dev` is until a reload.
 */
const unsharedLifeMs = { exact: 0, question: 60_000, tick: 300_000 };

/** `exact` work must find what a new import would. */
export type Purpose = keyof typeof unsharedLifeMs;

// A library's first trial takes about as long, and is not worth the wait after a shorter import.
const minImportMsForTrial = 1_000;

export class KeptImport {
  readonly codeImport: CodeImport;
  private readonly parent: ForkParent;
  private readonly isShareable: boolean;
  private readonly keptAt = performance.now();

  /** Undefined if the import cannot serve this purpose through forks. It is then the caller's to use. */
  static async from(
    codeImport: CodeImport,
    purpose: Purpose,
    importMs: number,
  ): Promise<KeptImport | undefined> {
    const { python, worker } = codeImport;
    if (!python.forks) return undefined;
    const { use, libraries } = await worker.call("keep", {});
    if (use === "nothing" || (use === "questions" && purpose === "exact")) return undefined;
    if (importMs > minImportMsForTrial) await python.tryLibraries(libraries);
    const canFork = python.trials.passed(libraries).length === libraries.length;
    return canFork ? new KeptImport(codeImport, use === "runs") : undefined;
  }

  private constructor(codeImport: CodeImport, isShareable: boolean) {
    const { python, worker } = codeImport;
    this.codeImport = { ...codeImport, printed: worker.takeOutput() };
    this.isShareable = isShareable;
    const end = (process: Worker): void => void python.reaper.end(process);
    // It is killed, since the import's exit handlers run in each fork.
    this.parent = new ForkParent(worker, end, () => end(worker));
  }

  /** Brings it up to date with edits. False if only a new import can serve the purpose. */
  async catchUp(purpose: Purpose): Promise<boolean> {
    const isTooOld =
      !this.isShareable && performance.now() - this.keptAt >= unsharedLifeMs[purpose];
    if (isTooOld || this.codeImport.python.isRetired) return false;
    return this.codeImport.worker.call("catchUp", {}).catch(() => false);
  }

  /** The caller must see to the fork's end. */
  async fork(selection?: Selection): Promise<CodeImport> {
    const { python, env, worker } = this.codeImport;
    // What fails here fails again in the fork, where it is reported.
    if (selection) worker.callAndForget("prepareJob", { selection });
    return { ...this.codeImport, worker: await python.enrol(await this.parent.fork(), env) };
  }

  /** The process ends once its forks have. */
  release(): void {
    this.parent.retire();
  }
}
