/** A request to start a run, with what the runner's own features add to it. */
import type { Graph } from "../../common/model/graph.ts";
import type { JsonObject } from "../../common/model/json.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import type { Debugging, Runtime } from "../../common/protocol/runtime.ts";
import type { Context } from "../project/project.ts";
import type { Capture } from "../provenance/capture.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { KeptImport } from "../python/supply.ts";
import type { ReusedStep } from "../scheduler/step-scheduler.ts";
import type { Outdating } from "./gate.ts";
import type { BuildInputs } from "./opening.ts";

/** A launch's own import, before anything is planned. */
export interface Loaded {
  definitions: LoadedDefinitions;
  graph: Graph;
  context: Context;
}

/** The code that a run began with. */
export interface LaunchedCode {
  capture: Capture;
  kept?: KeptImport;
}

/** Gives what is to change in a launch, or nothing if it is to start no run. */
export type Narrow = (loaded: Loaded) => Promise<Partial<Launch> | undefined>;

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
  /** The spec has been narrowed to what is outdated, and to what may follow from that. */
  outdated?: Outdating;
  /** For this run alone, and not for one that repeats it. */
  tags?: Record<string, string>;
  notices?: string[];
  /** For a run that was taken from a queue. Its launcher, which has the history, settled these. */
  taken?: { id: RunId; parent?: RunId; reused: ReusedStep[] };
}
