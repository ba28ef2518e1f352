/** The processes that are kept ready for one interpreter and environment. */
import { hash, randomUUID } from "node:crypto";
import { join } from "node:path";
import type { InstanceId } from "../../common/model/instance.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Folders } from "../client/folders.ts";
import { fingerprintOf, identityOf } from "../fingerprint.ts";
import { within } from "../within.ts";
import type { Result } from "./contract/calls.ts";
import { Reaper } from "./reaper.ts";
import { Revived } from "./revived.ts";
import type { Clerk, NewWorker } from "./roles.ts";
import { ForkedWorkers, SpawnedWorkers, type WorkerSource } from "./sources.ts";
import { spawnReaper, spawnWorker, workerFolder } from "./spawn.ts";
import { Trials } from "./trials.ts";
import type { Worker } from "./worker.ts";

// Importing Dagster takes seconds, or a minute on a cold and busy machine. It never takes this long.
const startTimeoutMs = 180_000;
// Longer than the pause between two polls of an instance, for storage that has to be polled.
const helperLingerMs = 6_000;

export class WarmPython {
  readonly id = randomUUID();
  readonly forks: boolean;
  readonly dagsterVersion: string;
  readonly instance: InstanceId;
  readonly cache: string;
  readonly reaper: Reaper;
  readonly trials: Trials;
  /** Writes to the Dagster instance, and never imports the user's code. Use it within `hold`. */
  readonly clerk: Revived<Clerk>;
  private readonly source: WorkerSource;
  private readonly watched: string[];
  /** A process stays in its folder, and with its database, even after they are replaced. */
  private readonly held: string[];
  private readonly fingerprint: string;
  private readonly log: string | undefined;
  private users = 0;
  private retired = false;
  private idleTimer?: NodeJS.Timeout;

  static async start(runtime: Runtime, folders: Folders): Promise<WarmPython> {
    return new WarmPython(runtime, folders, await startWorker(runtime, folders));
  }

  private constructor(runtime: Runtime, folders: Folders, first: Started) {
    this.forks = canFork(runtime);
    this.dagsterVersion = first.dagster;
    this.instance = first.instance;
    this.cache = folders.cache;
    this.watched = [...first.installed, ...first.settings];
    this.log = first.log;
    this.held = [folders.root, first.log ?? first.instance];
    this.fingerprint = this.currentFingerprint();
    this.reaper = new Reaper(() => spawnReaper(runtime, folders.root));

    const unused = [first.worker];
    const start = async (): Promise<NewWorker> =>
      unused.pop() ?? (await startWorker(runtime, folders, { expendable: true })).worker;
    this.source = this.forks
      ? new ForkedWorkers(start, (child) => void this.reaper.end(child))
      : new SpawnedWorkers(start);
    void this.source.prepare([]);
    this.trials = new Trials({
      file: join(folders.cache, `trials-${hash("sha256", runtime.python)}.json`),
      installed: fingerprintOf([workerFolder, ...first.installed]),
      newWorker: () => this.newWorker({}, []),
      end: (worker) => this.reaper.end(worker),
    });
    this.clerk = new Revived(async () => {
      const clerk = await this.source.take([]);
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
    return this.enrol(await this.source.take(this.trials.passed(libraries)), env);
  }

  async enrol(worker: NewWorker, env: Record<string, string>): Promise<NewWorker> {
    worker.callAndForget("adopt", { env: { ...env, ...(await this.reaper.watch(worker)) } });
    return worker;
  }

  async prepare(libraries: string[]): Promise<void> {
    if (!this.retired) await this.tryLibraries(libraries).catch(() => undefined);
    if (!this.retired) await this.source.prepare(this.trials.passed(libraries));
  }

  async tryLibraries(libraries: string[]): Promise<void> {
    if (this.forks) await this.trials.run(libraries).finally(this.hold());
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

  private currentFingerprint(): string {
    return `${fingerprintOf(this.watched)} ${identityOf(this.held)}`;
  }

  private closeIfDone(): void {
    if (this.users > 0) return;
    if (this.retired) {
      this.dismissHelpers();
      this.source.close();
      this.reaper.close();
    } else if (this.forks) {
      this.idleTimer = setTimeout(() => this.dismissHelpers(), helperLingerMs).unref();
    }
  }

  /** With forks, these two are back in milliseconds, so they are not worth their memory. */
  private dismissHelpers(): void {
    this.clerk.dismiss((clerk) => clerk.close());
    this.reaper.closeIfIdle();
  }
}

/** macOS's system libraries crash after a fork, and Windows has none. */
export function canFork({ fork, env }: Runtime): boolean {
  return process.platform === "linux" && fork !== "off" && env.DAGLENS_FORK !== "off";
}

const starting = new Set<Worker>();
process.on("exit", () => starting.forEach((worker) => worker.kill()));

type Started = Result<"start"> & { worker: NewWorker };

/** An `expendable` one is not left to import Dagster in vain. The first may be making the instance. */
async function startWorker(
  runtime: Runtime,
  folders: Folders,
  { expendable = false } = {},
): Promise<Started> {
  const worker = await spawnWorker(runtime, folders.root);
  if (expendable) starting.add(worker);
  try {
    const started = worker.call("start", {
      home: folders.defaultInstance,
      settings: folders.settings,
      forks: canFork(runtime),
      umask: runtime.umask,
    });
    if (await within(startTimeoutMs, started)) return { ...(await started), worker };
    worker.kill();
    throw new ProblemError({ kind: "python-missing", python: runtime.python });
  } catch (error) {
    worker.close();
    throw error;
  } finally {
    starting.delete(worker);
  }
}
