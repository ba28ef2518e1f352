/** The processes that are kept ready for one interpreter and environment. */
import { randomUUID } from "node:crypto";
import type { InstanceId } from "../../common/model/instance.ts";
import { fingerprintOf, identityOf } from "../fingerprint.ts";
import { ForkedSupply } from "./forked/forked-supply.ts";
import { PooledSupply } from "./pooled/pooled-supply.ts";
import { Reaper } from "./reaper.ts";
import { Revived } from "./revived.ts";
import type { Clerk, NewWorker } from "./roles.ts";
import { spawnReaper } from "./spawn.ts";
import { startWorker, type Started, type Surroundings } from "./start.ts";
import type { Presence, Supply } from "./supply.ts";
import type { Worker } from "./worker.ts";

export class WarmPython {
  readonly id = randomUUID();
  readonly dagsterVersion: string;
  readonly instance: InstanceId;
  readonly cache: string;
  readonly reaper: Reaper;
  readonly supply: Supply;
  /** Writes to the Dagster instance, and never imports the user's code. Use it within `hold`. */
  readonly clerk: Revived<Clerk>;
  private readonly watched: string[];
  /** A process stays in its folder, and with its database, even after they are replaced. */
  private readonly held: string[];
  private readonly fingerprint: string;
  private readonly log: string | undefined;
  private users = 0;
  private retired = false;
  private idleTimer?: NodeJS.Timeout;
  private readonly living = new Set<Promise<unknown>>();

  static async start(surroundings: Surroundings, presence: Presence): Promise<WarmPython> {
    // It may be making the instance, and on Windows it would die with the runner.
    const first = await startWorker(surroundings).finally(presence.hold());
    return new WarmPython(surroundings, first, presence);
  }

  private constructor(surroundings: Surroundings, first: Started, presence: Presence) {
    const { runtime, folders, forks } = surroundings;
    this.dagsterVersion = first.dagster;
    this.instance = first.instance;
    this.cache = folders.cache;
    this.watched = [...first.installed, ...first.settings];
    this.log = first.log;
    this.held = [folders.root, first.log ?? first.instance];
    this.fingerprint = this.currentFingerprint();
    this.reaper = new Reaper(async () => this.track(await spawnReaper(runtime, folders.root)));

    this.supply = new (forks ? ForkedSupply : PooledSupply)({
      first: this.track(first.worker),
      start: async (options) =>
        (await startWorker(surroundings, { ...options, onSpawn: (it) => this.track(it) })).worker,
      reaper: this.reaper,
      python: runtime.python,
      cache: folders.cache,
      installed: first.installed,
      presence,
      folders: folders.settings,
      retire: () => this.retire(),
    });
    this.clerk = new Revived(async () => {
      const clerk = await this.supply.newClerk();
      return { value: clerk, ended: clerk.ended };
    });
  }

  /** Whether packages, settings, the project's folder or the instance's files have changed since the start. */
  get isOutOfDate(): boolean {
    return this.currentFingerprint() !== this.fingerprint;
  }

  get isRetired(): boolean {
    return this.retired;
  }

  /** Changes when any tool writes to the instance. Undefined if only asking can tell. */
  get instanceStamp(): string | undefined {
    return this.log && fingerprintOf([this.log, `${this.log}-wal`]);
  }

  /**
   * A worker for the user's code. `env` holds the variables that are particular to this launch.
   * Of `libraries`, those that have passed their trial are imported already.
   */
  async newWorker(env: Record<string, string>, libraries: string[]): Promise<NewWorker> {
    const { supply } = this;
    return this.reaper.enrol(await supply.take(supply.trials.passed(libraries)), env);
  }

  async prepare(libraries: string[]): Promise<void> {
    const { supply } = this;
    if (!this.retired) await this.tryLibraries(libraries).catch(() => undefined);
    if (!this.retired) await supply.prepare(supply.trials.passed(libraries));
  }

  tryLibraries(libraries: string[]): Promise<void> {
    return this.supply.trials.run(libraries).finally(this.hold());
  }

  /** Keeps the processes until the returned function is called, even if they are retired. */
  hold(): () => void {
    clearTimeout(this.idleTimer);
    this.users += 1;
    return () => {
      this.users -= 1;
      this.closeIfDone();
    };
  }

  retire(): void {
    this.retired = true;
    this.closeIfDone();
  }

  /** Settles once it has been retired, and each interpreter that it started has ended. */
  async gone(): Promise<void> {
    while (this.living.size > 0) await Promise.all(this.living);
  }

  private track<Spawned extends Worker>(worker: Spawned): Spawned {
    const { ended } = worker;
    this.living.add(ended);
    void ended.then(() => this.living.delete(ended));
    return worker;
  }

  private currentFingerprint(): string {
    return `${fingerprintOf(this.watched)} ${identityOf(this.held)}`;
  }

  private closeIfDone(): void {
    const { helperLingerMs } = this.supply;
    if (this.users > 0) return;
    if (this.retired) {
      this.dismissHelpers();
      this.supply.close();
      this.reaper.close();
    } else if (helperLingerMs !== undefined) {
      this.idleTimer = setTimeout(() => this.dismissHelpers(), helperLingerMs).unref();
    }
  }

  private dismissHelpers(): void {
    this.clerk.dismiss((clerk) => clerk.close());
    this.reaper.closeIfIdle();
  }
}
