/** Connects to a project's runner, and starts one if there is none. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, realpathSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ConnectionError,
  createMessageConnection,
  ErrorCodes,
  ResponseError,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import type { InstanceId } from "../../common/model/instance.ts";
import {
  callsOver,
  dispatcher,
  emitOver,
  subscribeOver,
  type Subscribe,
} from "../../common/protocol/contract.ts";
import type { Outcome, Problem } from "../../common/protocol/problem.ts";
import {
  protocolNumber,
  type Batching,
  type Handshake,
  type RunnerCalls,
  type RunnerEvents,
} from "../../common/protocol/runner.ts";
import manifest from "../../package.json" with { type: "json" };
import { allocatorSettings } from "./allocator.ts";
import { addressFile, projectFolder, type Address } from "./project-folder.ts";
import { ownerOf } from "./project-identity.ts";
import { runnerNode } from "./system.ts";

export interface RunnerClient {
  /** The Dagster instance that calls are about. Events of other instances are left out. */
  instance?: InstanceId;
  /** A call is rejected if the runner dies, and with a `ProblemError` if the store fails. */
  calls: RunnerCalls;
  on: Subscribe<RunnerEvents>;
  pid: number;
  /** Settles when either side ends the connection. */
  closed: Promise<void>;
  dispose(): void;
}

const startTimeoutMs = 30_000;

/** `dist` is the folder that holds the bundles, and `home` stands in for `DAGLENS_HOME`. */
export async function connectToRunner(project: {
  root: string;
  dist: string;
  home?: string;
}): Promise<Outcome<RunnerClient>> {
  const folder = projectFolder(project.root, project.home);
  const problem = await awaitLeaving(folder, project.root);
  if (problem) return { ok: false, problem };
  // A runner that is just leaving, or a rival that is just starting, costs another turn.
  for (const deadline = Date.now() + startTimeoutMs; Date.now() < deadline; await sleep(50)) {
    const running = await greetRunner(folder);
    if (running) return running;
    const failure = await startRunner(project.root, project.dist, folder);
    if (failure) return { ok: false, problem: failure };
    const started = await greetRunner(folder);
    if (started) return started;
  }
  const cause = `it does not answer. Its process id is in ${addressFile(folder)}.`;
  return { ok: false, problem: { kind: "runner-failed", cause } };
}

/** A runner from before the project was moved would look for it in its old place. */
async function awaitLeaving(folder: string, root: string): Promise<Problem | undefined> {
  const oldPlace = (): string | undefined => {
    const path = ownerOf(folder)?.path;
    return path === realpathSync.native(root) ? undefined : path;
  };
  // Without clients, it leaves in two seconds. To greet it would be to keep it.
  for (const deadline = Date.now() + 5_000; oldPlace() && isServed(folder); await sleep(100)) {
    if (Date.now() < deadline) continue;
    const cause = `this project is still open as ${oldPlace() ?? root}. Close the windows and terminals that have it open there.`;
    return { kind: "runner-failed", cause };
  }
  return undefined;
}

function isServed(folder: string): boolean {
  try {
    return process.kill(addressOf(folder).pid, 0);
  } catch {
    return false;
  }
}

function addressOf(folder: string): Address {
  return JSON.parse(readFileSync(addressFile(folder), "utf8")) as Address;
}

/** Undefined if no runner answers. */
export async function greetRunner(folder: string): Promise<Outcome<RunnerClient> | undefined> {
  let socket: Socket | undefined;
  try {
    const address = addressOf(folder);
    socket = connect(address.socket);
    await once(socket, "connect");
    socket.setTimeout(startTimeoutMs, () => socket?.destroy());
    const { client, handshake } = clientOver(socket, address.pid);
    const own = { protocol: protocolNumber, version: manifest.version };
    const theirs = await handshake.hello({ token: address.token, ...own });
    socket.setTimeout(0);
    if (theirs.protocol === own.protocol) return { ok: true, value: client };

    client.dispose();
    const cause = `another release of Daglens is serving this project, and this one (${own.version}) cannot talk to it. Close or reload the windows and terminals that use the other one.`;
    return { ok: false, problem: { kind: "runner-failed", cause } };
  } catch {
    socket?.destroy();
    return undefined;
  }
}

function clientOver(socket: Socket, pid: number): { client: RunnerClient; handshake: Handshake } {
  const connection = createMessageConnection(socket, socket);
  const closed = new Promise<void>((resolve) => socket.once("close", () => resolve()));
  // Disposing rejects the calls that are still waiting.
  void closed.then(() => connection.dispose());
  connection.listen();
  const client: RunnerClient = {
    calls: callsOver<RunnerCalls>(connection, () => client.instance),
    on: eventsOver(connection, () => client.instance),
    pid,
    closed,
    dispose: () => socket.destroy(),
  };
  return { client, handshake: callsOver<Handshake>(connection) };
}

function eventsOver(
  connection: MessageConnection,
  instance: () => InstanceId | undefined,
): Subscribe<RunnerEvents> {
  const { on, dispatch } = dispatcher<RunnerEvents>();
  subscribeOver<Batching>(connection)("onBatch", (events) => {
    for (const event of events) {
      try {
        if (event.instance === instance()) dispatch(event);
      } catch (error) {
        // One listener's fault must cost neither the rest of the batch nor the batches to come.
        console.error(error);
      }
    }
    emitOver<Batching>(connection)("onBatchHandled", undefined);
  });
  return on;
}

/** Returns once the new runner listens, has yielded to another, or has said why it cannot start. */
async function startRunner(
  root: string,
  dist: string,
  folder: string,
): Promise<Problem | undefined> {
  const node = runnerNode(dist);
  if (!node.ok) return node.problem;

  const logFile = join(folder, "runner.log");
  let log: number;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    log = openSync(logFile, "a");
  } catch (error) {
    return { kind: "store-failed", path: folder, cause: (error as Error).message };
  }
  // A small young generation keeps the idle runner small.
  const args = ["--max-semi-space-size=2", "--expose-gc", join(dist, "runner.js"), root, folder];
  const runner = spawn(node.value, args, {
    cwd: folder,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", log],
    env: { ...process.env, ...allocatorSettings, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "" },
  });
  closeSync(log);
  runner.unref();

  // One line is read, since on Windows a process's output never closes while it lives.
  const input = runner.stdout as Readable;
  for await (const report of createInterface({ input })) {
    input.destroy();
    return (JSON.parse(report) as { problem?: Problem }).problem;
  }
  return { kind: "runner-failed", cause: `it did not start. See ${logFile}.` };
}

export function isConnectionError(error: unknown): boolean {
  return error instanceof ResponseError || error instanceof ConnectionError;
}

/** The runner lives, and raised an error that it did not expect. */
export function isRunnersFault(error: unknown): boolean {
  return error instanceof ResponseError && error.code === ErrorCodes.InternalError;
}
