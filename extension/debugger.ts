/**
 * Attaches to each step that waits for a debugger. The step has started debugpy's adapter itself,
 * so a debug type of our own only has to point at its port, and no other extension is needed.
 */
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { RunChange } from "../app/connection/project-state.ts";
import { isOver, type RunId } from "../common/model/run.ts";
import type { RunAddress } from "../common/protocol/commands.ts";
import type { Services } from "./services.ts";
import { folderOf } from "./workbench/files.ts";
import { notify, showLog } from "./workbench/messages.ts";
import { Owner } from "./workbench/owner.ts";
import { setting } from "./workbench/settings.ts";

const debugType = "daglens";
const host = "127.0.0.1";

interface WaitingStep {
  address: RunAddress;
  key: string;
  port: number;
}

interface StepConfiguration extends vscode.DebugConfiguration {
  id: string;
}

interface AdapterRequest {
  command?: string;
  arguments?: { terminateDebuggee?: boolean; restart?: boolean };
}

export class Debugger extends Owner {
  private readonly services: Services;
  /** For each run in progress, the attempts of its steps that have had a session. */
  private readonly attached = new Map<RunId, Set<string>>();
  /** By the id in a session's configuration, which VS Code uses again for a restart. */
  private readonly steps = new Map<string, Promise<WaitingStep | undefined>>();
  /** By the run that it left, each restarted session that has no step yet. */
  private readonly restarting = new Map<RunId | undefined, (step?: WaitingStep) => void>();

  constructor(services: Services) {
    super();
    this.services = services;
    this.own(services.projects.onRunChanged((change) => this.runChanged(change)));
    this.own(
      vscode.debug.registerDebugAdapterDescriptorFactory(debugType, {
        createDebugAdapterDescriptor: async (session) => {
          const step = await this.steps.get(idOf(session));
          // The launch that failed has said why.
          if (!step) throw new vscode.CancellationError();
          session.name = step.key;
          return new vscode.DebugAdapterServer(step.port, host);
        },
      }),
    );
    this.own(
      vscode.debug.registerDebugAdapterTrackerFactory(debugType, {
        createDebugAdapterTracker: (session) => ({
          onWillReceiveMessage: (request: AdapterRequest) => this.hear(idOf(session), request),
        }),
      }),
    );
  }

  private runChanged({ root, summary, steps }: RunChange): void {
    for (const { key, retries, wait } of steps) {
      if (wait?.on !== "debugger") continue;
      const attempts = this.attached.get(summary.id) ?? new Set();
      const attempt = JSON.stringify([key, retries]);
      if (attempts.has(attempt)) continue;
      this.attached.set(summary.id, attempts.add(attempt));
      const step = { address: { root, run: summary.id }, key, port: wait.port };
      if (!this.endRestart(summary.parent, step)) void this.attach(step);
    }
    if (isOver(summary.state)) {
      this.attached.delete(summary.id);
      this.endRestart(summary.parent);
    }
  }

  private async attach(step: WaitingStep): Promise<void> {
    const { address, key, port } = step;
    const configuration: StepConfiguration = {
      type: debugType,
      request: "attach",
      name: key,
      id: randomUUID(),
      connect: { host, port },
      justMyCode: setting(address.root, "debug.justMyCode"),
      showReturnValue: true,
      redirectOutput: true,
      // A child process would wait for a session that only the Python Debugger knows how to start.
      subProcess: false,
    };
    this.steps.set(configuration.id, Promise.resolve(step));
    const options = { suppressSaveBeforeStart: true };
    if (await vscode.debug.startDebugging(folderOf(address.root), configuration, options)) return;

    notify("error", `The debugger could not attach to ${key}, so the run is canceled.`, showLog);
    await this.services.launcher.cancel(address);
  }

  /** Disconnect lets the run go on. Stop would otherwise end one step, and attach to its retry. */
  private hear(id: string, { command, arguments: wishes }: AdapterRequest): void {
    if (command !== "disconnect" && command !== "terminate") return;
    const step = this.steps.get(id);
    if (wishes?.restart) {
      this.steps.set(
        id,
        Promise.resolve(step).then((left) => left && this.restart(left.address)),
      );
      return;
    }
    this.steps.delete(id);
    if (command === "terminate" || wishes?.terminateDebuggee) {
      void step?.then((left) => left && this.services.launcher.cancel(left.address));
    }
  }

  /** A step cannot start again in its process, so a new run takes up what this one has not done. */
  private async restart(address: RunAddress): Promise<WaitingStep | undefined> {
    const { launcher, projects } = this.services;
    await launcher.cancel(address);
    const left = await projects.at(address.root).read((runner) => runner.run(address.run));
    const next = Promise.withResolvers<WaitingStep | undefined>();
    this.restarting.set(address.run, next.resolve);
    const kind = left?.resumable ? "failure" : "start";
    const run = await launcher.reexecute(address, { kind }, { debug: true });
    if (run === undefined) this.endRestart(address.run);
    return next.promise;
  }

  /** Returns whether a session was waiting. */
  private endRestart(left: RunId | undefined, step?: WaitingStep): boolean {
    this.restarting.get(left)?.(step);
    return this.restarting.delete(left);
  }
}

function idOf({ configuration }: vscode.DebugSession): string {
  return (configuration as StepConfiguration).id;
}
