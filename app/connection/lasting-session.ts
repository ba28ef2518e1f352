/** A session for a client that stays open. It starts the runner when needed, and again if it dies. */
import {
  describeProblem,
  refusedOutcome,
  type Outcome,
  type Problem,
} from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { Crashes } from "./crashes.ts";
import { openSession, problemOf, type Session } from "./session.ts";

/** What the front end knows, and how it is told of trouble. */
export interface Surroundings {
  /** The folder that holds the bundles. */
  dist: string;
  environmentOf(root: string): Runtime["env"];
  isTrusted(): boolean;
  log(message: string): void;
  showProblem(root: string, problem: Problem): void;
  onRestarted(): void;
  /** The runner keeps stopping. `restart` tries once more. */
  onGivenUp(restart: () => unknown): void;
}

export abstract class LastingSession {
  readonly root: string;

  private readonly surroundings: Surroundings;
  private readonly crashes = new Crashes();
  private session: Promise<Outcome<Session>> | undefined;
  /** Once it is given up, only something that the user asks for starts the runner. */
  private state: "asleep" | "wanted" | "given-up" | "disposed" = "asleep";

  constructor(root: string, surroundings: Surroundings) {
    this.root = root;
    this.surroundings = surroundings;
  }

  get isConnected(): boolean {
    return this.session !== undefined;
  }

  /** Starts the runner, so that history arrives. Only the first call counts, even if it fails. */
  wake(): void {
    if (this.state === "asleep") void this.read(() => Promise.resolve());
  }

  /** Starts the runner if need be. Losing it in mid-call is a problem like any other. */
  async withSession<Value>(
    work: (session: Session) => Promise<Outcome<Value>>,
  ): Promise<Outcome<Value>> {
    if (!this.surroundings.isTrusted())
      return refusedOutcome("folder-not-trusted", { activity: "Running" });
    try {
      const opened = await (this.session ??= this.connect());
      return opened.ok ? await work(opened.value) : opened;
    } catch (error) {
      this.surroundings.log(`A call to the runner of ${this.root} failed: ${String(error)}`);
      return { ok: false, problem: problemOf(error) };
    }
  }

  /** For a call that the user asked for, and that has no result. They are told if it fails. */
  async perform(call: (runner: RunnerCalls) => Promise<unknown>): Promise<boolean> {
    const outcome = await this.withSession(async ({ calls }) => ({
      ok: true,
      value: await call(calls),
    }));
    if (!outcome.ok) this.surroundings.showProblem(this.root, outcome.problem);
    return outcome.ok;
  }

  /** For calls that nobody asked for by name: with no runner, there is just nothing to show. */
  async read<Value>(
    call: (runner: RunnerCalls, session: Session) => Promise<Value>,
  ): Promise<Value | undefined> {
    if (this.state === "given-up" || this.state === "disposed") return undefined;
    const outcome = await this.withSession(async (session) => ({
      ok: true,
      value: await call(session.calls, session),
    }));
    return outcome.ok ? outcome.value : undefined;
  }

  /** For when the settings or `.env` have changed, and may name another Dagster instance. */
  async followEnvironment(): Promise<void> {
    if (!this.isConnected) return;
    await this.read((_, session) =>
      session.followEnvironment(this.surroundings.environmentOf(this.root)),
    );
  }

  dispose(): void {
    this.state = "disposed";
    void this.session?.then((opened) => {
      if (opened.ok) opened.value.dispose();
    });
  }

  /** Called for each new session, before any call is made in it. */
  protected abstract connected(session: Session): void;

  private async connect(): Promise<Outcome<Session>> {
    const { root, surroundings } = this;
    this.state = "wanted";
    const outcome = await openSession({
      root,
      dist: surroundings.dist,
      env: surroundings.environmentOf(root),
    });
    if (outcome.ok) {
      void outcome.value.closed.then(() => this.disconnected());
      this.connected(outcome.value);
    } else {
      surroundings.log(describeProblem(outcome.problem));
      this.session = undefined;
    }
    return outcome;
  }

  private async disconnected(): Promise<void> {
    this.session = undefined;
    if (this.state === "disposed") return;
    this.surroundings.log(`The runner of ${this.root} stopped.`);
    const response = this.crashes.record(Date.now());
    if (response === "give-up") {
      this.state = "given-up";
      this.surroundings.onGivenUp(() => this.restart());
    } else if ((await this.restart()) && response === "restart-and-notify") {
      this.surroundings.onRestarted();
    }
  }

  /** Returns whether that worked, and tells the user if it did not. */
  private restart(): Promise<boolean> {
    return this.perform(() => Promise.resolve());
  }
}
