/** The analyser's process. It is started for a question, and let go once none has come for a while. */
import { spawn, type ChildProcess } from "node:child_process";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import type { KeysAnswer, KeysQuestion } from "../client/stamps.ts";

export const analyserProgram = join(import.meta.dirname, "code-keys.js");

// It holds the syntax of a whole project, so it stays no longer than the clerk does.
const idleMs = 6_000;
const patienceMs = 120_000;

export class Analyser {
  private process?: ChildProcess;
  private timer?: NodeJS.Timeout;

  /** One at a time. Undefined if the process failed, which then says why in the runner's log. */
  ask(question: KeysQuestion): Promise<KeysAnswer | undefined> {
    const child = (this.process ??= this.start());
    this.dismissIn(patienceMs);
    return new Promise((resolve) => {
      const settle = (answer?: KeysAnswer): void => {
        child.off("message", settle).off("exit", fail).off("error", fail);
        this.dismissIn(idleMs);
        resolve(answer);
      };
      const fail = (): void => settle();
      child.on("message", settle).on("exit", fail).on("error", fail).send(question);
    });
  }

  private start(): ChildProcess {
    const child = spawn(process.execPath, [analyserProgram], {
      windowsHide: true,
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const forget = (): void => {
      if (this.process === child) this.process = undefined;
    };
    child.on("exit", forget).on("error", forget);
    try {
      if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // It works as well at the usual priority.
    }
    return child;
  }

  private dismissIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.process?.kill();
      this.process = undefined;
    }, ms).unref();
  }
}
