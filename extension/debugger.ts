/**
 * Attaches to each step that waits for a debugger. The step has started debugpy's adapter itself,
 * so a debug type of our own only has to point at its port, and no other extension is needed.
 */
import * as vscode from "vscode";
import { isOver, type RunId } from "../common/model/run.ts";
import type { Step } from "../common/model/step.ts";
import type { RunAddress } from "../common/protocol/commands.ts";
import type { Services } from "./services.ts";
import { folderOf } from "./workbench/files.ts";
import { notify, showLog } from "./workbench/messages.ts";
import { setting } from "./workbench/settings.ts";

const debugType = "daglens";

interface StepConfiguration extends vscode.DebugConfiguration {
  connect: { host: string; port: number };
  address: RunAddress;
}

interface AdapterRequest {
  command?: string;
  arguments?: { terminateDebuggee?: boolean };
}

export function registerDebugger(services: Services): vscode.Disposable {
  const { projects, launcher } = services;
  /** For each run in progress, the attempts of its steps that have had a session. */
  const attached = new Map<RunId, Set<string>>();

  return vscode.Disposable.from(
    projects.onRunChanged(({ root, summary, steps }) => {
      for (const step of steps) {
        if (step.wait?.on !== "debugger") continue;
        const attempts = attached.get(summary.id) ?? new Set();
        const attempt = JSON.stringify([step.key, step.retries]);
        if (attempts.has(attempt)) continue;
        attached.set(summary.id, attempts.add(attempt));
        void attach(services, { root, run: summary.id }, step, step.wait.port);
      }
      if (isOver(summary.state)) attached.delete(summary.id);
    }),

    vscode.debug.registerDebugAdapterDescriptorFactory(debugType, {
      createDebugAdapterDescriptor({ configuration }) {
        const { host, port } = (configuration as StepConfiguration).connect;
        return new vscode.DebugAdapterServer(port, host);
      },
    }),

    // Disconnect lets the run go on. Stop would otherwise end one step, and attach to its retry.
    vscode.debug.registerDebugAdapterTrackerFactory(debugType, {
      createDebugAdapterTracker: ({ configuration }) => ({
        onWillReceiveMessage(request: AdapterRequest) {
          if (request.command === "terminate" || request.arguments?.terminateDebuggee) {
            void launcher.cancel((configuration as StepConfiguration).address);
          }
        },
      }),
    }),
  );
}

async function attach(
  { launcher }: Services,
  address: RunAddress,
  step: Step,
  port: number,
): Promise<void> {
  const configuration: StepConfiguration = {
    type: debugType,
    request: "attach",
    name: step.key,
    connect: { host: "127.0.0.1", port },
    address,
    justMyCode: setting(address.root, "debug.justMyCode"),
    showReturnValue: true,
    redirectOutput: true,
    // A child process would wait for a session that only the Python Debugger knows how to start.
    subProcess: false,
  };
  const options = { suppressSaveBeforeStart: true };
  if (await vscode.debug.startDebugging(folderOf(address.root), configuration, options)) return;

  notify("error", `The debugger could not attach to ${step.key}, so the run is canceled.`, showLog);
  await launcher.cancel(address);
}
