/** A background program with all that it starts, as brokers and Celery workers are run here. */
import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const startTimeoutMs = 180_000;

let workersStarted = 0;

export class Service {
  /** Both streams so far. */
  output = "";
  readonly pid: number;
  private readonly ended: Promise<unknown>;
  private isAlive = true;

  constructor(
    program: string,
    args: string[],
    options: Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid">,
  ) {
    const child = spawn(program, args, { ...options, detached: true, stdio: "pipe" });
    if (child.pid === undefined) throw new Error(`${program} cannot be started.`);
    this.pid = child.pid;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
    const kill = (): void => this.signalGroup("SIGKILL");
    process.on("exit", kill);
    this.ended = once(child, "close").then(() => {
      this.isAlive = false;
      process.off("exit", kill);
    });
  }

  async waitFor(sign: RegExp): Promise<this> {
    const deadline = Date.now() + startTimeoutMs;
    while (!sign.test(this.output)) {
      if (!this.isAlive || Date.now() > deadline) {
        await this.kill();
        throw new Error(`No ${sign} in:\n${this.output}`);
      }
      await sleep(50);
    }
    return this;
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    this.signalGroup(signal);
    await this.ended;
  }

  private signalGroup(signal: NodeJS.Signals): void {
    try {
      if (this.isAlive) process.kill(-this.pid, signal);
    } catch {
      // It has just ended by itself.
    }
  }
}

/** A Celery worker of `app`, which is a module in `cwd`. It is ready when this returns. */
export function celeryWorker(
  python: string,
  { app, queue, concurrency = 1 }: { app: string; queue: string; concurrency?: number },
  options: Pick<SpawnOptions, "cwd" | "env">,
): Promise<Service> {
  const lean = ["--without-mingle", "--without-gossip", "--without-heartbeat"];
  // Two workers of one name cannot be on a broker at once, and a killed one's name lingers.
  const name = `${queue}@worker${++workersStarted}`;
  const flags = ["-Q", queue, "-n", name, "-c", `${concurrency}`, "-l", "info", ...lean];
  const args = ["-m", "celery", "-A", app, "worker", ...flags];
  return new Service(python, args, options).waitFor(/ ready\./);
}
