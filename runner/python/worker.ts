/** The runner's end of one Python process, however that process came to be. */
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import * as z from "zod/mini";
import { stringifyExactly } from "../../common/model/exact-numbers.ts";
import { JsonObject } from "../../common/model/json.ts";
import { crash } from "../../common/model/python-error.ts";
import { WorkerEvent } from "../../common/model/run-event.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import type { Problem } from "../../common/protocol/problem.ts";
import { likelyMeant } from "../../common/protocol/refusals.ts";
import { describeMismatch } from "../mismatch.ts";
import { within } from "../within.ts";
import { calls, type CallName, type Params, type Result } from "./contract/calls.ts";
import { Reply, type WorkerProblem } from "./contract/messages.ts";
import type { Ending } from "./contract/process.ts";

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

interface PendingCall {
  name: CallName;
  resolve(result: unknown): void;
  reject(error: ProblemError): void;
}

// Ids are unique across workers, since a forked child repeats its parent's reply to `fork`.
let lastId = 0;

/** `Names` are the calls of its role. With none, it is only a process to listen to or to end. */
export class Worker<in Names extends CallName = never> {
  readonly pid: number;
  /** Differs where `python` only starts the interpreter, as in a Windows virtual environment. */
  interpreterPid: number;
  readonly python: string;
  /** Settles when the process has exited, or has closed every file to do so, and has been heard out. */
  readonly ended: Promise<Ending>;
  /** Its last code has run. The system still takes some milliseconds to end it. */
  onFinished?: () => void;
  private readonly requests: Writable;
  private readonly pending = new Map<number, PendingCall>();
  private readonly lettingGo = Promise.withResolvers<undefined>();
  private listener?: WorkerListener;
  private unheard = Buffer.alloc(0);
  private death?: ProblemError;
  /** Its last call was `start`, so none of the user's code can have run. */
  private isStarting = false;

  constructor({ pid, python, requests, replies, output, exit }: WorkerProcess) {
    this.pid = this.interpreterPid = pid;
    this.python = python;
    this.requests = requests;
    // A broken pipe means that the process has died, which `exit` reports.
    for (const stream of [requests, replies, output]) stream.on("error", () => undefined);
    createInterface({ input: replies }).on("line", (line) => this.receive(line));
    output.on("data", (chunk: Buffer) => this.receiveOutput(chunk));

    const drained = Promise.all([replies, output].map(closing));
    const letGo = this.lettingGo.promise.then(() => drained).then(() => ({ code: 0 }));
    this.ended = Promise.race([exit, letGo]).then(async (ending: Ending) => {
      await within(drainMs, drained);
      requests.destroy();
      this.death = new ProblemError(this.describeDeath(ending));
      for (const call of this.pending.values()) call.reject(this.death);
      return ending;
    });
  }

  get isAlive(): boolean {
    return this.death === undefined;
  }

  /** Rejects with a `ProblemError` if Python refuses, raises, dies or breaks the contract. */
  call<Name extends Names>(name: Name, params: Params<Name>): Promise<Result<Name>> {
    if (this.death) return Promise.reject(this.death);
    this.isStarting = name === "start";
    const id = ++lastId;
    this.requests.write(`${stringifyExactly({ id, call: name, params })}\n`);
    const result = new Promise((resolve, reject) =>
      this.pending.set(id, { name, resolve, reject }),
    );
    return result as Promise<Result<Name>>;
  }

  /** For a call whose failure can only mean that the process is dead. */
  callAndForget<Name extends Names>(name: Name, params: Params<Name>): void {
    this.call(name, params).catch(() => undefined);
  }

  /** What was printed while nobody listened, since the last time that this was asked. */
  takeOutput(): string {
    const printed = this.unheard.toString();
    this.unheard = Buffer.alloc(0);
    return printed;
  }

  listen(listener: WorkerListener | undefined): void {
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

  /** Answers a `reached` event. */
  giveVerdict(runs: boolean): void {
    this.requests.write(`${JSON.stringify({ call: "verdict", runs })}\n`);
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
      if (this.isAlive) process.kill(this.pid, signal);
    } catch {
      // It has just ended by itself.
    }
  }

  private receive(line: string): void {
    const message = parseObject(line);
    if (message && "event" in message) this.receiveEvent(message.event);
    else if (typeof message?.id === "number") this.receiveReply(message.id, message);
    else if (message?.finished === true) this.receiveFinish(message.letsGo === true);
    // A start-up hook may print before the worker takes over its output, and a kill cuts lines.
    else this.receiveOutput(Buffer.from(`${line}\n`));
  }

  private receiveFinish(letsGo: boolean): void {
    this.onFinished?.();
    if (letsGo) this.lettingGo.resolve(undefined);
  }

  /** An event belongs to the call in progress, which is the oldest. */
  private receiveEvent(sent: unknown): void {
    const event = WorkerEvent.safeParse(sent);
    if (event.success) return this.listener?.event(event.data);
    const [call] = this.pending.values();
    call?.reject(contractBreach(`An event of ${call.name}`, event.error));
  }

  private receiveReply(id: number, message: unknown): void {
    const call = this.pending.get(id);
    if (!call) return;
    this.pending.delete(id);
    const breach = (mismatch: z.core.$ZodError): void =>
      call.reject(contractBreach(`The reply to ${call.name}`, mismatch));

    const reply = Reply.safeParse(message);
    if (!reply.success) return breach(reply.error);
    const { refusal, error } = reply.data;
    if (refusal) return call.reject(this.errorFor(refusal));
    if (error) return call.reject(new ProblemError({ kind: "load-failed", error }));
    const result = calls[call.name].result.safeParse(reply.data.result);
    if (result.success) call.resolve(result.data);
    else breach(result.error);
  }

  private receiveOutput(chunk: Buffer): void {
    if (this.listener) this.listener.output(chunk);
    else this.unheard = Buffer.concat([this.unheard, chunk]).subarray(-maxUnheardBytes);
  }

  private errorFor(refused: WorkerProblem): ProblemError {
    if (refused.kind === "worker-failed") console.error("The worker failed", refused.error);
    if (refused.kind === "instance-failed" || refused.kind === "worker-failed") {
      return new ProblemError(refused);
    }
    if (refused.kind !== "refused") return new ProblemError({ ...refused, python: this.python });
    const { given, choices, ...stated } = refused;
    const wrong = given.find((name) => !choices.includes(name));
    const nearest = wrong ? likelyMeant({ given: wrong, choices }) : undefined;
    return new ProblemError({ ...stated, nearest });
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

function parseObject(line: string): JsonObject | undefined {
  try {
    return JsonObject.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function contractBreach(what: string, mismatch: z.core.$ZodError): ProblemError {
  const error = crash(`${what} is malformed: ${describeMismatch(mismatch)}.`);
  return new ProblemError({ kind: "worker-failed", error: { ...error, type: "" } });
}

export function describeEnding({ code, signal }: Ending): string {
  // Windows reports a crash as such a code, which is known by its hexadecimal form.
  if (code !== undefined && code >= 0xc0000000)
    return `crashed with code 0x${code.toString(16).toUpperCase()}`;
  if (code !== undefined) return `exited with code ${code}`;
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  const hint = name === "SIGKILL" ? ", perhaps for want of memory" : "";
  return name ? `was ended by ${name}${hint}` : "ended with its parent";
}

export function closing(stream: Readable): Promise<void> {
  return new Promise((resolve) => stream.once("close", resolve));
}
