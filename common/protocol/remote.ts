/** The runner's calls for run queues and webhooks. */
import type { CodeLocation } from "../model/code-location.ts";
import type { RunId } from "../model/run.ts";
import type { Outcome } from "./problem.ts";
import type { Runtime } from "./runtime.ts";

export type Taking =
  | { kind: "none" }
  | { kind: "offline"; address: string }
  | { kind: "started"; run: RunId }
  /** The launcher has been told why. */
  | { kind: "refused"; message: string };

export interface RemoteCalls {
  /** Waits a moment for a run on the queue. One that comes is carried out, and reported back. */
  takeRun(request: {
    runtime: Runtime;
    locations: CodeLocation[];
    queue: string;
  }): Promise<Outcome<Taking>>;
  /** Sends what an earlier runner left undelivered, as each launch also does. */
  resumeWebhooks(request: { runtime: Runtime }): Promise<Outcome<void>>;
}
