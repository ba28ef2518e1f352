/**
 * Attaches to each step that waits for a debugger. The step has started debugpy's adapter itself,
 * so a debug type of our own only has to point at its port, and no other extension is needed.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Step } from "../../common/model/step.ts";
import type { Debugging } from "../../common/protocol/runner.ts";
import type { Services } from "../services.ts";
import { notify, showLog } from "../workbench/messages.ts";
import { setting } from "../workbench/settings.ts";
import type { RunAddress } from "./launcher.ts";

const debugType = "daglens";

interface StepConfiguration extends vscode.DebugConfiguration {
  connect: { host: string; port: number };
  address: RunAddress;
}

interface AdapterRequest {
  command?: string;
  arguments?: { terminateDebuggee?: boolean };
}

/** Prefers the debugpy that the Python Debugger extension brings, so that none need be installed. */
export function debugging(): Debugging {
  const extension = vscode.extensions.getExtension("ms-python.debugpy");
  const libraries = extension && join(extension.extensionPath, "bundled", "libs");
  return libraries && existsSync(join(libraries, "debugpy")) ? { debugpy: libraries } : {};
}

export function registerDebugger(services: Services): vscode.Disposable {
  const { projects, launcher } = services;
  const attached = new Set<string>();

  return vscode.Disposable.from(
    projects.onRunChanged(({ root, summary, steps }) => {
      for (const step of steps) {
        if (step.wait?.on !== "debugger") continue;
        const attempt = JSON.stringify([summary.id, step.key, step.retries]);
        if (attached.has(attempt)) continue;
        attached.add(attempt);
        void attach(services, { root, run: summary.id }, step, step.wait.port);
      }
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
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(address.root));
  const options = { suppressSaveBeforeStart: true };
  if (await vscode.debug.startDebugging(folder, configuration, options)) return;

  notify("error", `The debugger could not attach to ${step.key}, so the run is canceled.`, showLog);
  await launcher.cancel(address);
}
