/** Starts DuckDB's process on demand, and ends it when idle, which gives all its memory back. */
import { fork } from "node:child_process";
import { rm } from "node:fs";
import { join } from "node:path";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import { callsOver, type Argument } from "../../common/protocol/contract.ts";
import { ProblemError, refusal } from "../../common/protocol/problem-error.ts";
import { Revived } from "../python/revived.ts";
import { spillFolder, type EngineCalls } from "./contract.ts";

const idleMs = 120_000;

interface Started {
  calls: EngineCalls;
  /** What it printed, once it has ended. */
  lastWords: () => string | undefined;
  end: () => void;
}

export class EngineProcess {
  private readonly process: Revived<Started>;
  private busy = 0;
  private idle?: NodeJS.Timeout;

  /** It can reach no file outside the folder that `prepareFolder` gives. */
  constructor(prepareFolder: () => string) {
    this.process = new Revived(() => Promise.resolve(start(prepareFolder())));
  }

  async call<Name extends keyof EngineCalls>(
    name: Name,
    argument: Argument<EngineCalls[Name]>,
  ): Promise<Awaited<ReturnType<EngineCalls[Name]>>> {
    this.busy += 1;
    const { calls, lastWords } = await this.process.get();
    try {
      return (await calls[name](argument as never)) as Awaited<ReturnType<EngineCalls[Name]>>;
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      const cause = lastWords() ?? (error as Error).message.replace(/^Request .*? message: /, "");
      throw refusal("table-engine-failed", { cause });
    } finally {
      this.busy -= 1;
      this.endLater();
    }
  }

  /** Lets it start while a value is still being loaded. */
  warm(): void {
    void this.process.get().catch(() => undefined);
    this.endLater();
  }

  private endLater(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => {
      this.endIfIdle();
    }, idleMs).unref();
  }

  endIfIdle(): void {
    if (this.busy > 0) return;
    this.process.dismiss(({ end }) => {
      end();
    });
  }
}

function start(folder: string): { value: Started; ended: Promise<unknown> } {
  const child = fork(join(import.meta.dirname, "table-engine.js"), {
    cwd: folder,
    execArgv: [],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    ...{ windowsHide: true },
  });
  let printed = "";
  let lastWords: string | undefined;
  child.stderr?.on("data", (data: Buffer) => (printed = (printed + String(data)).slice(-2_000)));
  const connection = createMessageConnection(
    new IPCMessageReader(child),
    new IPCMessageWriter(child),
  );
  connection.listen();
  const ended = new Promise<string>((resolve) => {
    child.on("error", ({ message }) => {
      resolve(message);
    });
    child.on("close", (code, signal) => {
      resolve(printed.trim() || `its process ended with ${signal ?? `exit code ${code}`}.`);
    });
  }).then((cause) => {
    lastWords = cause;
    connection.dispose();
    rm(
      join(folder, spillFolder(child.pid ?? 0)),
      { recursive: true, force: true },
      () => undefined,
    );
  });
  const calls = callsOver<EngineCalls>(connection);
  return { value: { calls, lastWords: () => lastWords, end: () => child.kill() }, ended };
}
