/** The contract with `component_states.py` and `dbt_projects.py`. */
import * as z from "zod/mini";
import { ComponentState } from "../../../common/model/component-state.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import { call, nothing, text, texts } from "./call.ts";

/** Paths are absolute, with links resolved. */
const DbtProject = z.object({
  manifest: text,
  folder: text,
  /** The folder of profiles.yml. */
  profiles: text,
  // These three are absent unless the user's code chose them.
  profile: z.optional(text),
  target: z.optional(text),
  command: z.optional(texts),
  /** False if the code has only named the manifest. */
  hasSettings: z.boolean(),
});
export type DbtProject = z.infer<typeof DbtProject>;

const StoredComponent = z.object({
  ...z.omit(ComponentState, { followsFiles: true }).shape,
  /** False if the import failed as it made this component's definitions. */
  isBuilt: z.boolean(),
  /** Its defs.yaml, and the user's modules that hold its class. */
  declaredIn: texts,
  /** For a dbt component that writes its state in a way of its own. */
  dbtFolder: z.optional(text),
});
export type StoredComponent = z.infer<typeof StoredComponent>;

const textsByName = z.record(text, text);

/** For a process that has imported the user's code, or has failed to. */
export const stateCalls = {
  statesUsed: call(
    {},
    z.object({ dbt: z.array(DbtProject), components: z.array(StoredComponent) }),
  ),
  /** Those that are set, in order. A `*` stands for any part of a name. */
  valuesOfVariables: call({ patterns: texts }, textsByName),
  recordOfParse: call(
    { manifest: text },
    z.object({ variables: textsByName, hashes: textsByName }),
  ),
  installDbtPackages: call({ manifest: text }, nothing),
  parseDbt: call({ manifest: text }, nothing),
  /** `read` has the files and folders that it read, apart from installed ones. */
  refreshComponent: call(
    { key: text, offline: z.boolean() },
    z.object({ read: texts, reachedOut: z.boolean(), error: z.optional(PythonError) }),
  ),
};
