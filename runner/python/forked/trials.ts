/** Which listed libraries can be forked in one environment. Each is tried once, and the result kept. */
import pLimit from "p-limit";
import * as z from "zod/mini";
import { readCache, writeCache } from "../../cache-file.ts";
import { within } from "../../within.ts";
import { TrialFault } from "../contract/sharing.ts";
import type { LibraryTester } from "../roles.ts";
import type { LibraryTrials } from "../supply.ts";
import type { Worker } from "../worker.ts";

const Results = z.object({
  installed: z.string(),
  modules: z.record(z.string(), z.object({ at: z.number(), fault: z.nullable(TrialFault) })),
});
type Results = z.infer<typeof Results>;

// A trial can fail only because the machine was busy, so a failure is not held for ever.
const faultLifeMs = 24 * 3_600_000;
// Longer than the first import of the heaviest library, with the worker's own limits on its forks.
const trialTimeoutMs = 300_000;

export interface TrialSetting {
  file: string;
  /** Changes when any package is installed or removed. */
  installed: string;
  newWorker(): Promise<LibraryTester>;
  end(worker: Worker): Promise<void>;
}

export class Trials implements LibraryTrials {
  private readonly setting: TrialSetting;
  private readonly modules: Results["modules"];
  private readonly oneAtATime = pLimit(1);

  constructor(setting: TrialSetting) {
    this.setting = setting;
    this.modules = readResults(setting);
  }

  faultOf(name: string): TrialFault | undefined {
    return this.modules[name]?.fault ?? undefined;
  }

  passed(names: string[]): string[] {
    return names.filter((name) => this.modules[name]?.fault === null);
  }

  async run(names: string[]): Promise<void> {
    while (this.untried(names).length > 0) {
      await this.oneAtATime(() => this.runUntilFault(this.untried(names)));
    }
  }

  private untried(names: string[]): string[] {
    return names.filter((name) => !this.modules[name]);
  }

  private async runUntilFault(names: string[]): Promise<void> {
    if (names.length === 0) return;
    const failed = Object.keys(this.modules).filter((name) => this.faultOf(name));
    const worker = await this.setting.newWorker();
    try {
      for (const name of names) {
        const trial = worker.call("trial", { name, failed }).catch(() => "import" as const);
        const fault = (await within(trialTimeoutMs, trial)) ? await trial : "import";
        this.record(name, fault);
        if (fault) return;
      }
    } finally {
      await this.setting.end(worker);
    }
  }

  private record(name: string, fault: TrialFault | null): void {
    const { file, installed } = this.setting;
    this.modules[name] = { at: Date.now(), fault };
    writeCache(file, { installed, modules: this.modules } satisfies Results);
  }
}

function readResults({ file, installed }: TrialSetting): Results["modules"] {
  const kept = readCache(file, Results);
  const current = Object.entries(kept?.installed === installed ? kept.modules : {});
  return Object.fromEntries(
    current.filter(([, { at, fault }]) => !fault || Date.now() - at < faultLifeMs),
  );
}
