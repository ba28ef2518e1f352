/** A request to start a run, with what the runner's own features add to it. */
import type { JsonObject } from "../../common/model/json.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import type { Debugging, Runtime } from "../../common/protocol/runtime.ts";
import type { ReusedStep } from "../scheduler/step-scheduler.ts";
import type { BuildInputs } from "./opening.ts";

export interface Launch {
  runtime: Runtime;
  spec: RunSpec;
  debug?: Debugging;
  /** When the user began to wait. */
  requestedAt?: number;
  parent?: { run: RunId; from: ReexecuteFrom };
  /** What the spec's config came to before, for a run that repeats or goes on with earlier work. */
  pinnedConfig?: JsonObject;
  buildInputs?: BuildInputs;
  /** For this run alone, and not for one that repeats it. */
  tags?: Record<string, string>;
  notices?: string[];
  /** For a run that was taken from a queue. Its launcher, which has the history, settled these. */
  taken?: { id: RunId; parent?: RunId; reused: ReusedStep[] };
}
