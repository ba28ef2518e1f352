/** The runner's end of one Python process, however that process came to be. */
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { stringifyExactly } from "../../common/model/exact-numbers.ts";
import { crash } from "../../common/model/python-error.ts";
import type { WorkerEvent } from "../../common/model/run-event.ts";
import type { Problem } from "../../common/protocol/problem.ts";
import { ProblemError, refusal } from "../problem-error.ts";
import { within } from "../within.ts";
import { calls, Message } from "./contract/calls.ts";
import type { Answer, CallName, Ending, Params, Refusal } from "./contract/calls.ts";

export interface WorkerProcess {
  pid: number;
  python: string;
  requests: Writable;
  replies: Readable;
  /** Standard output and error together, so that their order is kept. */
  output: Readable;
  exit: Promise<Ending>;
}

export interface WorkerListener {
  event(event: WorkerEvent): void;
  output(chunk: Buffer): void;
}

// Enough for what an import prints, and for the last words of a crash.
const maxUnheardBytes = 64 * 1024;
// A background process that the worker left behind may hold its pipes open for ever.
const drainMs = 200;

export class Worker {
  readonly pid: number;
  readonly python: string;
  /** Settles when the process has exited and all that it said has been heard. */
  readonly ended: Promise<Ending>;
  private readonly requests: Writable;
  private readonly awaited: ((reply: Message | Error) => void)[] = [];
  private listener?: WorkerListener;
  private unheard = Buffer.alloc(0);
  private death?: ProblemError;
  /** Its last call was `start`, so none of the user's code can have run. */
  private isStarting = false;

  constructor({ pid, python, requests, replies, output, exit }: WorkerProcess) {
    this.pid = pid;
    this.python = python;
    this.requests = requests;
    // A broken pipe means that the process has died, which `exit` reports.
    for (const stream of [requests, replies, output]) stream.on("error", () => undefined);
    createInterface({ input: replies }).on("line", (line) => this.receive(line));
    output.on("data", (chunk: Buffer) => this.hear(chunk));

    const drained = Promise.all([replies, output].map(closing));
    this.ended = exit.then(async (ending) => {
      await within(drainMs, drained);
      requests.destroy();
      this.death = new ProblemError(this.describeDeath(ending));
      for (const settle of this.awaited.splice(0)) settle(this.death);
      return ending;
    });
  }

  get isAlive(): boolean {
    return this.death === undefined;
  }

  /** Rejects with a `ProblemError` if Python refuses, raises or dies. */
  async call<Name extends CallName>(name: Name, params: Params<Name>): Promise<Answer<Name>> {
    if (this.death) throw this.death;
    this.isStarting = name === "start";
    this.requests.write(`${stringifyExactly({ call: name, params })}\n`);
    return calls[name].answer.parse(await this.nextResult()) as Answer<Name>;
  }

  /** For a call whose failure can only mean that the process is dead. */
  tell<Name extends CallName>(name: Name, params: Params<Name>): void {
    this.call(name, params).catch(() => undefined);
  }

  async nextResult(): Promise<unknown> {
    const reply = await new Promise<Message | Error>((settle) => this.awaited.push(settle));
    if (reply instanceof Error) throw reply;
    if ("refusal" in reply) throw this.errorFor(reply.refusal);
    if ("error" in reply) throw new ProblemError({ kind: "load-failed", error: reply.error });
    return "result" in reply ? reply.result : undefined;
  }

  /** What was printed while nobody listened, since the last time that this was asked. */
  takeOutput(): string {
    const printed = this.unheard.toString();
    this.unheard = Buffer.alloc(0);
    return printed;
  }

  listen(listener: WorkerListener): void {
    this.listener = listener;
  }

  /** Only while the worker executes. */
  interrupt(): void {
    this.requests.write('{"call": "interrupt"}\n');
  }

  /** Lets a step go on that is waiting for a slot. */
  resume(): void {
    this.requests.write('{"call": "resume"}\n');
  }

  /** A worker that has executed answers with a `stalled` event, if Python code can still run. */
  reportStall(step: string): void {
    this.requests.write(`${JSON.stringify({ call: "report-stall", step })}\n`);
  }

  /** The worker answers what it was asked, and exits. */
  close(): void {
    this.requests.end();
  }

  /** Needs no help from the interpreter, so it works while native code holds that up. */
  printStacks(): void {
    if (process.platform !== "win32") this.kill("SIGWINCH");
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): void {
    try {
      process.kill(this.pid, signal);
    } catch {
      // It has just ended by itself.
    }
  }

  private receive(line: string): void {
    let message: Message;
    try {
      message = Message.parse(JSON.parse(line));
    } catch (error) {
      // A start-up hook may print before the worker takes over its output, and a kill cuts lines.
      if (line.startsWith('{"')) console.error("Unreadable message", line.slice(0, 500), error);
      this.hear(Buffer.from(`${line}\n`));
      return;
    }
    if ("event" in message) this.listener?.event(message.event);
    else this.awaited.shift()?.(message);
  }

  private hear(chunk: Buffer): void {
    if (this.listener) this.listener.output(chunk);
    else this.unheard = Buffer.concat([this.unheard, chunk]).subarray(-maxUnheardBytes);
  }

  private errorFor(refused: Refusal): ProblemError {
    if (refused.kind === "worker-failed") console.error("The worker failed", refused.error);
    if (refused.kind === "instance-failed" || refused.kind === "worker-failed") {
      return new ProblemError(refused);
    }
    if (refused.kind !== "refused") return new ProblemError({ ...refused, python: this.python });
    const { message, given = [], choices = [] } = refused;
    const wrong = given.find((name) => !choices.includes(name));
    return refusal(message, wrong, choices);
  }

  private describeDeath(ending: Ending): Problem {
    const lastWords = this.unheard.toString().trim().split("\n").slice(-10).join("\n");
    const message = `The Python process ${describeEnding(ending)}.\n${lastWords}`.trim();
    if (!this.isStarting) return { kind: "load-failed", error: crash(message) };
    const lastLine = lastWords.split("\n").at(-1);
    const cause = `It ${describeEnding(ending)} as it started. ${lastLine}`.trim();
    return { kind: "worker-failed", error: crash(cause) };
  }
}

export function describeEnding({ code, signal }: Ending): string {
  if (code !== undefined) return `exited with code ${code}`;
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  const hint = name === "SIGKILL" ? ", perhaps for want of memory" : "";
  return name ? `was ended by ${name}${hint}` : "ended with its parent";
}

export function closing(stream: Readable): Promise<void> {
  return new Promise((resolve) => stream.once("close", resolve));
}
