/** The calls that start a worker, and those that end one. */
import * as z from "zod/mini";
import { branded } from "../../../common/model/brand.ts";
import type { InstanceId } from "../../../common/model/instance.ts";
import { call, nothing, text, textMap, texts } from "./call.ts";

export const Ending = z.object({ code: z.optional(z.number()), signal: z.optional(z.number()) });
export type Ending = z.infer<typeof Ending>;

export const startCalls = {
  start: call(
    { home: text, settings: texts, cache: text, forks: z.boolean(), umask: z.number() },
    z.object({
      pid: z.number(),
      dagster: text,
      instance: branded<InstanceId>(),
      /** A change to one of these files and folders leaves the process out of date. */
      installed: texts,
      settings: texts,
      /** The SQLite file in which the instance logs what is new. None for other storage. */
      log: z.optional(text),
    }),
  ),
  /** Does what Dagster would do on first use, in a scratch instance. */
  rehearse: call({}, nothing),
  adopt: call({ env: textMap }, nothing),
};

const pid = z.number();

/** `runner/worker/reaper.py` takes these, and no others. */
export const reaperCalls = {
  watch: call({ pid, interpreter: pid, mark: text }, nothing),
  survey: call({ pid }, nothing),
  end: call({ pid }, nothing),
  forget: call({ pid }, nothing),
};
