/** One client's connection to a project's runner, in the Dagster instance of that client's environment. */
import type { InstanceId } from "../../common/model/instance.ts";
import type { Subscribe } from "../../common/protocol/contract.ts";
import { ProblemError, valueOf } from "../../common/protocol/problem-error.ts";
import type { Outcome, Problem } from "../../common/protocol/problem.ts";
import type { RunnerCalls, RunnerEvents } from "../../common/protocol/runner.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import {
  connectToRunner,
  isConnectionError,
  isRunnersFault,
  type RunnerClient,
} from "../../runner/client/connect.ts";

export interface SessionPlace {
  root: string;
  /** The folder that holds the bundles. */
  dist: string;
  /** Says which instance to read. */
  env: Runtime["env"];
  /** Stands in for `DAGLENS_HOME`. */
  home?: string;
}

export async function openSession({ env, ...project }: SessionPlace): Promise<Outcome<Session>> {
  const connected = await connectToRunner(project);
  if (!connected.ok) return connected;
  const session = new Session(connected.value);
  try {
    await session.followEnvironment(env);
    return { ok: true, value: session };
  } catch (error) {
    session.dispose();
    return { ok: false, problem: problemOf(error) };
  }
}

/** Throws a `ProblemError` if the runner cannot be reached, or is lost on the way. */
export async function withSession<Result>(
  place: SessionPlace,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = valueOf(await openSession(place));
  return workIn(session, work).finally(() => session.dispose());
}

/** As `withSession`, for one that stays open. */
export async function workIn<Result>(
  session: Session,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(session);
  } catch (error) {
    throw isConnectionError(error) ? new ProblemError(problemOf(error)) : error;
  }
}

export class Session {
  /** A call that brings a runtime moves the session to that runtime's instance. */
  readonly calls: RunnerCalls;
  readonly on: Subscribe<RunnerEvents>;
  readonly pid: number;
  /** Settles when either side ends the connection. */
  readonly closed: Promise<void>;
  /** The instance is only the last one used, until Python has been asked. */
  isInstanceGuessed = false;
  /** All that was read before is about another instance. */
  onInstanceChanged?: () => void;
  private readonly client: RunnerClient;
  private readonly closeListeners = new Set<() => void>();

  constructor(client: RunnerClient) {
    this.client = client;
    this.on = client.on;
    this.pid = client.pid;
    this.closed = client.closed;
    void client.closed.then(() => this.closeListeners.forEach((listener) => listener()));
    this.calls = new Proxy(client.calls, {
      get: (calls, name) => {
        const call = Reflect.get(calls, name) as
          ((argument: unknown) => Promise<unknown>) | undefined;
        return call && ((argument: unknown) => this.callInItsInstance(call, argument));
      },
    });
  }

  get instance(): InstanceId | undefined {
    return this.client.instance;
  }

  /** Starts no Python. */
  async followEnvironment(env: Runtime["env"]): Promise<void> {
    const { instance, isGuess } = await this.client.calls.findInstance(env);
    // A guess follows what other clients do, so it never replaces an earlier choice.
    if (!isGuess || this.instance === undefined) this.moveTo(instance);
    this.isInstanceGuessed = isGuess;
  }

  async followRuntime(runtime: Runtime): Promise<Outcome<InstanceId>> {
    const opened = await this.client.calls.openInstance(runtime);
    if (opened.ok) {
      this.isInstanceGuessed = false;
      this.moveTo(opened.value);
    }
    return opened;
  }

  /** Unlike a wait for `closed`, this can be called off, so that a long session does not grow. */
  onClosed(listener: () => void): { dispose(): void } {
    this.closeListeners.add(listener);
    return { dispose: () => this.closeListeners.delete(listener) };
  }

  dispose(): void {
    this.client.dispose();
  }

  private async callInItsInstance(
    call: (argument: unknown) => Promise<unknown>,
    argument: unknown,
  ): Promise<unknown> {
    const { runtime } = (argument ?? {}) as { runtime?: Runtime };
    const opened = runtime && (await this.followRuntime(runtime));
    return opened?.ok === false ? opened : call(argument);
  }

  private moveTo(instance: InstanceId): void {
    if (instance === this.instance) return;
    this.client.instance = instance;
    this.onInstanceChanged?.();
  }
}

/** What became of a call that was rejected. */
export function problemOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  const isLost = isConnectionError(error) && !isRunnersFault(error);
  return {
    kind: "runner-failed",
    cause: isLost ? "it ended unexpectedly." : (error as Error).message,
  };
}
