/** The contract with `daglens_worker/sharing`. */
import * as z from "zod/mini";
import type { CodeLocation } from "../../../common/model/code-location.ts";
import { call, type None } from "./call.ts";

const texts = z.array(z.string());
const nothing = z.null();

export const sharingCalls = {
  preload: call<{ names: string[] }>()(nothing),
  load: call<{ location: CodeLocation; recipe?: string }>()(nothing),
  /** What the import did that a fork would share, and the libraries that could go before it. */
  effects: call<None>()(z.object({ effects: texts, openFiles: texts, libraries: texts })),
  /** Refuses if a file that the import read has changed since. */
  confirmImport: call<None>()(nothing),
};
