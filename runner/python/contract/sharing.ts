/** The contract with `daglens_worker/sharing`. */
import * as z from "zod/mini";
import type { CodeLocation } from "../../../common/model/code-location.ts";
import { Place } from "../../../common/model/python-error.ts";
import { call, type None } from "./call.ts";

const place = z.optional(Place);

/** The first thing that an import did which is not known to be harmless. */
const Obstacle = z.object({
  cause: z.enum([
    "call",
    "handed",
    "handler",
    "event",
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

export const sharingCalls = {
  /** `failed` names the modules that are known not to pass. */
  trial: call<{ name: string; failed: string[] }>()(z.nullable(TrialFault)),
  preload: call<{ names: string[] }>()(z.null()),
  /**
   * With a `cache` folder for rewritten code, the import is watched until its `verdict`. `method`
   * is the start method that the code finds in `multiprocessing`.
   */
  load: call<{ location: CodeLocation; recipe?: string; cache?: string; method?: string | null }>()(
    z.null(),
  ),
  imported: call<None>()(
    z.object({
      /** The listed modules that could have been imported ahead. */
      ahead: z.array(z.string()),
      /** Those that the code set. */
      variables: z.record(z.string(), z.string()),
      settlesStartMethod: z.boolean(),
    }),
  ),
  /** With no obstacle, the import may be shared once each of its libraries has passed a trial. */
  verdict: call<None>()(
    z.object({
      obstacle: z.optional(Obstacle),
      libraries: z.array(z.object({ name: z.string(), place })),
    }),
  ),
  /** A file that this process's imports would now find otherwise. */
  changed: call<None>()(z.nullable(z.object({ path: z.string(), place }))),
};
