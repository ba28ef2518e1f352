/** Follows what changes without a launch of ours: partition keys, deadlines, and the work of other tools. */
import pLimit from "p-limit";
import type { WarmPython } from "../python/warm-python.ts";
import type { History } from "../store/history.ts";
import { refreshDeadlines } from "./freshness.ts";
import { readOtherTools } from "./other-tools.ts";
import { refreshKeys, refreshReads } from "./partition-keys.ts";

const delayMs = {
  // Longer than a warm launch, which should have the clerk and the processor to itself.
  afterStart: 2_000,
  afterWork: 50,
  // A backfill ends several runs each second.
  least: 1_000,
  idle: 5_000,
  // While nobody writes to the instance, only the passing of time brings new partitions.
  quiet: 60_000,
};

export class CatchUp {
  private readonly announce: () => void;
  private readonly history: History;
  private followed?: WarmPython;
  private readonly oneAtATime = pLimit(1);
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private lastPassAt = 0;
  /** The instance's stamp as the last pass began. Unset when our own work calls for another. */
  private seen?: string;
  private lastFailure?: string;

  constructor(history: History, announce: () => void) {
    this.history = history;
    this.announce = announce;
  }

  /** From now on, this Python is the one to ask. It runs none of the user's code. */
  follow(python: WarmPython): void {
    this.followed = python;
    this.schedule(delayMs.afterStart);
  }

  soon(): void {
    this.seen = undefined;
    this.schedule(Math.max(delayMs.afterWork, this.lastPassAt + delayMs.least - Date.now()));
  }

  /** Settles once the history is up to date. Passes take turns, since they share a cursor. */
  now(python: WarmPython): Promise<void> {
    return this.oneAtATime(() => this.pass(python)).finally(python.hold());
  }

  private schedule(delay: number): void {
    if (Date.now() + delay >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = Date.now() + delay;
    this.timer = setTimeout(() => void this.onTimer(), delay).unref();
  }

  private async onTimer(): Promise<void> {
    this.dueAt = Infinity;
    const { followed } = this;
    if (!followed || followed.isRetired) return;
    const stamp = followed.instanceStamp;
    const isQuiet = stamp !== undefined && stamp === this.seen;
    if (!isQuiet || Date.now() - this.lastPassAt > delayMs.quiet) {
      this.seen = stamp;
      await this.now(followed).catch((error: unknown) => {
        if (String(error) !== this.lastFailure) console.error("Status is behind.", error);
        this.lastFailure = String(error);
        this.seen = undefined;
      });
    }
    this.schedule(delayMs.idle);
  }

  private async pass(python: WarmPython): Promise<void> {
    const { history } = this;
    const clerk = await python.clerk.get();
    const announcing = async (work: () => Promise<unknown>): Promise<void> => {
      const before = history.catalogue.version;
      await work();
      if (history.catalogue.version !== before) this.announce();
    };
    await readOtherTools(clerk, history, this.announce);
    if (await refreshDeadlines(clerk, history)) this.announce();
    await announcing(() => refreshKeys(python, history));
    await announcing(() => refreshReads(clerk, history));
    this.lastPassAt = Date.now();
  }
}
