/** A worker from which others are forked. */
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { within } from "../../within.ts";
import type { Ending } from "../contract/process.ts";
import type { Reaper } from "../reaper.ts";
import type { NewWorker, ParentWorker } from "../roles.ts";
import { closing, Worker } from "../worker.ts";

export class ForkParent {
  readonly worker: ParentWorker;
  private readonly children = new Set<Worker>();
  private readonly end: () => void;
  private forking = 0;
  private retired = false;

  /** The reaper ends each child that outlives a killed parent. `end` ends a retired parent. */
  constructor(worker: ParentWorker, reaper: Reaper, end = (): void => worker.close()) {
    this.end = end;
    this.worker = worker;
    void worker.ended.then(() => this.children.forEach((child) => void reaper.end(child)));
  }

  get isRetired(): boolean {
    return this.retired;
  }

  async fork(): Promise<NewWorker> {
    this.forking += 1;
    try {
      const { pid, pipes } = await this.worker.call("fork", {});
      // A descriptor cannot be sent to Node, but /proc lets it open the same pipe.
      const requests = this.openPipe(pipes[0], "write");
      const replies = this.openPipe(pipes[1], "read");
      const output = this.openPipe(pipes[2], "read");
      this.worker.callAndForget("release", { pipes });

      const exit = this.awaitExit(pid, closing(replies));
      const child: NewWorker = new Worker({
        pid,
        python: this.worker.python,
        requests,
        replies,
        output,
        exit,
      });
      this.children.add(child);
      void Promise.all([exit, child.ended]).then(() => {
        this.children.delete(child);
        this.closeIfDone();
      });
      return child;
    } finally {
      this.forking -= 1;
      this.closeIfDone();
    }
  }

  /** The parent stays until its children have ended, since only it can tell how they did. */
  retire(): void {
    this.retired = true;
    this.closeIfDone();
  }

  private closeIfDone(): void {
    if (this.retired && this.forking + this.children.size === 0) this.end();
  }

  private openPipe(descriptor: number, use: "read" | "write"): Socket {
    const flags = (use === "read" ? constants.O_RDONLY : constants.O_WRONLY) | constants.O_NONBLOCK;
    const fd = openSync(`/proc/${this.worker.pid}/fd/${descriptor}`, flags);
    return new Socket({ fd, readable: use === "read", writable: use === "write" });
  }

  /** The end of the child's replies is the cue to ask. The timer covers a leaked pipe. */
  private async awaitExit(pid: number, silence: Promise<void>): Promise<Ending> {
    for (let pause = 1; ; pause = Math.min(pause + 1, 200)) {
      const silent = await within(5_000, silence);
      const ending = await this.worker.call("reap", { pid }).catch(() => (silent ? {} : null));
      if (ending) return ending;
      await sleep(pause);
    }
  }
}
