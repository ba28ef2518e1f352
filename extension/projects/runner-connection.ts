/** The line to one project's runner. It starts the runner when it is needed, and again if it dies. */
import * as vscode from "vscode";
import { describeProblem, type Outcome } from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import { connectToRunner, type RunnerClient } from "../../runner/client/connect.ts";
import { Crashes } from "../workbench/crashes.ts";
import { notify, showLog, showProblem } from "../workbench/messages.ts";

export interface RunnerContext {
  dist: string;
  log: vscode.LogOutputChannel;
}

export abstract class RunnerConnection implements vscode.Disposable {
  readonly root: string;

  private readonly context: RunnerContext;
  private readonly crashes = new Crashes();
  private connection: Promise<Outcome<RunnerClient>> | undefined;
  /** Once it is given up, only something that the user asks for starts the runner. */
  private state: "asleep" | "wanted" | "given-up" | "disposed" = "asleep";

  constructor(root: string, context: RunnerContext) {
    this.root = root;
    this.context = context;
  }

  get isConnected(): boolean {
    return this.connection !== undefined;
  }

  /** Starts the runner, so that history arrives. Only the first call counts, even if it fails. */
  wake(): void {
    if (this.state === "asleep") void this.read(() => Promise.resolve());
  }

  /** Calls the runner, starting it if need be. Losing it in mid-call is a problem like any other. */
  async ask<Value>(
    call: (runner: RunnerCalls) => Promise<Outcome<Value>>,
  ): Promise<Outcome<Value>> {
    if (!vscode.workspace.isTrusted) {
      const message = "Running is off, because this folder is not trusted.";
      return { ok: false, problem: { kind: "refused", message } };
    }
    const connection = (this.connection ??= this.connect());
    try {
      const connected = await connection;
      return connected.ok ? await call(connected.value.calls) : connected;
    } catch (error) {
      this.context.log.error(`The runner of ${this.root} did not answer.`, error);
      const cause =
        this.connection === connection ? (error as Error).message : "it ended unexpectedly.";
      return { ok: false, problem: { kind: "runner-failed", cause } };
    }
  }

  /** For a call that the user asked for, and that has no answer. They are told if it fails. */
  async order(call: (runner: RunnerCalls) => Promise<unknown>): Promise<boolean> {
    const outcome = await this.ask(async (runner) => ({ ok: true, value: await call(runner) }));
    if (!outcome.ok) showProblem(this.root, outcome.problem);
    return outcome.ok;
  }

  /** For calls that nobody asked for by name: with no runner, there is just nothing to show. */
  async read<Value>(call: (runner: RunnerCalls) => Promise<Value>): Promise<Value | undefined> {
    if (this.state === "given-up" || this.state === "disposed") return undefined;
    const outcome = await this.ask(async (runner) => ({ ok: true, value: await call(runner) }));
    return outcome.ok ? outcome.value : undefined;
  }

  dispose(): void {
    this.state = "disposed";
    void this.connection?.then((connected) => {
      if (connected.ok) connected.value.dispose();
    });
  }

  /** Called for each new runner, before any call is made to it. */
  protected abstract connected(runner: RunnerClient): void;

  private async connect(): Promise<Outcome<RunnerClient>> {
    this.state = "wanted";
    const outcome = await connectToRunner({ root: this.root, dist: this.context.dist });
    if (outcome.ok) {
      void outcome.value.closed.then(() => this.disconnected());
      this.connected(outcome.value);
    } else {
      this.context.log.warn(describeProblem(outcome.problem));
      this.connection = undefined;
    }
    return outcome;
  }

  private async disconnected(): Promise<void> {
    this.connection = undefined;
    if (this.state === "disposed") return;
    this.context.log.warn(`The runner of ${this.root} stopped.`);
    const response = this.crashes.record(Date.now());
    if (response === "give-up") {
      this.state = "given-up";
      const restart = { title: "Restart", take: () => this.restart() };
      notify(
        "error",
        "The Daglens runner keeps stopping, so it was not restarted.",
        restart,
        showLog,
      );
    } else if ((await this.restart()) && response === "restart-and-tell") {
      notify("warning", "The Daglens runner stopped, and was restarted.", showLog);
    }
  }

  /** Returns whether that worked, and tells the user if it did not. */
  private restart(): Promise<boolean> {
    return this.order(() => Promise.resolve());
  }
}
