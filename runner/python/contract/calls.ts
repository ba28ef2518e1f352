/** The contract with `runner/worker`: the calls that a worker takes in each of its roles. */
import * as z from "zod/mini";
import { daemonCalls, triggerCalls } from "./automation.ts";
import { correctionCalls, correctionQuestions } from "./corrections.ts";
import { freshnessCalls } from "./freshness.ts";
import { instanceCalls, recordingCalls } from "./instance.ts";
import { keyCalls, layoutCalls, newsCalls } from "./partitions.ts";
import { reaperCalls, startCalls } from "./process.ts";
import { courierCalls, senderCalls } from "./remote.ts";
import { definitionCalls, executionCalls } from "./runs.ts";
import { importCalls, keepingCalls, parentCalls, trialCalls } from "./sharing.ts";
import { simulationCalls } from "./simulation.ts";
import { stateCalls } from "./states.ts";
import { fileCalls, valueCalls } from "./tables.ts";

const definitions = {
  ...definitionCalls,
  ...valueCalls,
  ...correctionQuestions,
  ...layoutCalls,
  ...keyCalls,
  ...triggerCalls,
  ...daemonCalls,
  ...simulationCalls,
};

export const roles = {
  /** Has just been started or forked, and is given its surroundings. */
  starting: startCalls,
  /** Is forked from. */
  parent: parentCalls,
  /** Finds out whether a library can be forked, and is then ended. */
  libraryTester: trialCalls,
  /** Reads and writes the Dagster instance, and never imports the user's code. */
  clerk: {
    ...instanceCalls,
    ...correctionCalls,
    ...freshnessCalls,
    ...recordingCalls,
    ...newsCalls,
    ...keyCalls,
    ...daemonCalls,
  },
  /** Has imported a code location, and is only questioned. */
  definitions,
  /** Imports a code location, plans a run of it, and is forked for that run's steps. */
  importer: {
    ...importCalls,
    ...keepingCalls,
    ...stateCalls,
    ...definitions,
    ...executionCalls,
    ...recordingCalls,
    ...parentCalls,
    ...senderCalls,
  },
  /** Executes one step, or writes a run's own events. */
  step: { load: importCalls.load, ...executionCalls, ...recordingCalls },
  fileReader: fileCalls,
  courier: courierCalls,
  reaper: reaperCalls,
};

export const calls = {
  ...roles.starting,
  ...roles.libraryTester,
  ...roles.clerk,
  ...roles.importer,
  ...roles.fileReader,
  ...roles.courier,
  ...roles.reaper,
};

export type CallName = keyof typeof calls;
export type CallOf<Role extends keyof typeof roles> = keyof (typeof roles)[Role] & CallName;
export type Params<Name extends CallName> = z.infer<(typeof calls)[Name]["params"]>;
export type Result<Name extends CallName> = z.infer<(typeof calls)[Name]["result"]>;
