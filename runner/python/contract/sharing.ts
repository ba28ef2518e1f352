/** The contract with `daglens_worker/sharing`. */
import * as z from "zod/mini";
import { CodeLocation } from "../../../common/model/code-location.ts";
import { Place } from "../../../common/model/python-error.ts";
import { Selection } from "../../../common/model/run.ts";
import { call, nothing, text, textMap, texts } from "./call.ts";
import { Ending } from "./process.ts";

const place = z.optional(Place);

/** The first thing that an import did which is not known to be harmless. */
const Obstacle = z.object({
  cause: z.enum([
    "call",
    "handed",
    "handler",
    "event",
    "draw",
    "native",
    "unwatched",
    "device",
    "write",
    "open",
    "thread",
    "long",
    "fault",
  ]),
  subject: z.string(),
  /** The unlisted library that did it, if the user's own code did not. */
  library: z.optional(z.string()),
  place,
});
export type Obstacle = z.infer<typeof Obstacle>;

export const TrialFault = z.enum([
  "unlisted",
  "import",
  "open",
  "thread",
  "handler",
  "dependency",
  "work",
  "draws",
  "exit",
]);
export type TrialFault = z.infer<typeof TrialFault>;

const Changed = z.object({ path: text, place });
const Use = z.enum(["nothing", "questions", "runs"]);

export const trialCalls = {
  /** `failed` names the modules that are known not to pass. */
  trial: call({ name: text, failed: texts }, z.nullable(TrialFault)),
};

export const importCalls = {
  /**
   * With a `cache` folder for rewritten code, the import is watched until its `verdict`. `method`
   * is the start method that the code finds in `multiprocessing`. With the result of another
   * worker's `vouch`, the process repeats that import, and exits before it would do anything else.
   */
  load: call(
    {
      location: CodeLocation,
      recipe: z.optional(text),
      cache: z.optional(text),
      method: z.nullish(text),
      vouched: z.optional(text),
    },
    nothing,
  ),
  imported: call(
    {},
    z.object({
      /** The listed modules that could have been imported ahead. */
      ahead: texts,
      /** Those that the code set. */
      variables: textMap,
      settlesStartMethod: z.boolean(),
    }),
  ),
  /** With no obstacle, the import may be shared once each of its libraries has passed a trial. */
  verdict: call(
    {},
    z.object({
      obstacle: z.optional(Obstacle),
      libraries: z.array(z.object({ name: text, place })),
    }),
  ),
};

/** For a process that has imported the user's code under the watch, and is kept. */
export const keepingCalls = {
  /** Its libraries must also pass their trials. Only a shareable import is good for runs. */
  keep: call(
    {},
    z.object({
      use: Use,
      libraries: texts,
      /** Python's count of its objects, which stands for the process's memory. */
      objects: z.number(),
    }),
  ),
  /** The code that it holds and the files that it read, for `load`. */
  vouch: call({}, text),
  /** A file other than a source that is no longer as it was vouched for. It comes before `load`. */
  differs: call({ vouched: text }, z.nullable(Changed)),
  /** What it is still good for, after it has answered questions itself. */
  settle: call({}, Use),
  /** Takes in edits of function bodies. False if only a new import can follow what has changed. */
  catchUp: call({}, z.boolean()),
  /** Does ahead of the forks what each launch of this selection's job would repeat. */
  prepareJob: call({ selection: Selection }, nothing),
};

export const parentCalls = {
  preload: call({ names: texts }, nothing),
  /** A file that this process's imports would now find otherwise. */
  changed: call({}, z.nullable(Changed)),
  /** The child replies too, on its own line, where no call awaits it. */
  fork: call(
    {},
    z.object({ pid: z.number(), pipes: z.tuple([z.number(), z.number(), z.number()]) }),
  ),
  release: call({ pipes: z.array(z.number()) }, nothing),
  reap: call({ pid: z.number() }, z.nullable(Ending)),
};
