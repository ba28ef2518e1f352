/** Which Python runs the user's code, and in what surroundings. */
import * as z from "zod/mini";
import { CodeLocation } from "../model/code-location.ts";

/** Travels with every call that needs Python, and is never stored. */
export const Runtime = z.object({
  python: z.string(),
  env: z.record(z.string(), z.string()),
  /** The client's, which decides who may read the files that a step makes. */
  umask: z.number(),
  /** `off` gives every step a new interpreter, as does `DAGLENS_FORK=off` in `env`. */
  fork: z.optional(z.enum(["auto", "off"])),
});
export type Runtime = z.infer<typeof Runtime>;

export const Site = z.object({ runtime: Runtime, location: CodeLocation });
export type Site = z.infer<typeof Site>;

/** Each step waits for a debugger. `debugpy` is a folder to import it from, before the project's. */
export const Debugging = z.object({ debugpy: z.optional(z.string()) });
export type Debugging = z.infer<typeof Debugging>;
