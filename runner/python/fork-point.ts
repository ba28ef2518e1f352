/** Chooses the latest point up to which a shared import gives what a fresh interpreter would, and says why. */
import { basename, relative } from "node:path";
import type { Fork } from "../../common/model/fork.ts";
import type { Place } from "../../common/model/python-error.ts";
import type { CodeImport } from "./code-import.ts";
import type { Obstacle, TrialFault } from "./contract/sharing.ts";

const deeds: Record<Obstacle["cause"], (subject: string) => string> = {
  call: (name) => `calls ${name}(), which is not known to give every step the same`,
  handed: (name) => `hands ${name} to code that may call it, and it is not known to be harmless`,
  handler: (name) => `sets up a ${name}, which each step needs its own of`,
  event: (name) => `leads to ${name}, which is not known to give every step the same`,
  draw: () => "draws random numbers, which must differ from step to step",
  native: (name) => `loads ${name}, a native module that cannot be watched`,
  unwatched: (file) => `runs ${file}, which cannot be watched`,
  device: (path) => `opens ${path}, which is no ordinary file`,
  write: (path) => `writes to ${basename(path)}`,
  open: (path) => `keeps ${basename(path)} open`,
  thread: () => "starts a thread",
  long: () => "makes too many calls to watch",
  fault: (error) => `could not be watched (${error} in Daglens)`,
};

const faults: Record<TrialFault, string> = {
  unlisted: "is not an installed copy of a listed library",
  import: "cannot be imported ahead of the code",
  open: "keeps a file or connection open",
  thread: "starts a thread as it is imported",
  handler: "sets up a log handler that forks cannot share",
  dependency: "imports a library that failed its trial",
  work: "does not work after a fork",
  draws: "draws the same random numbers in each fork",
  exit: "keeps a forked process from ending",
};

/** Only a run whose import `isShared` by several steps waits for the trial of a library that is new here. */
export async function chooseForkPoint(codeImport: CodeImport, isShared: boolean): Promise<Fork> {
  const { python, worker } = codeImport;
  const { obstacle, libraries } = await worker.call("verdict", {});
  if (obstacle) {
    const { library = "the code", cause, subject, place } = obstacle;
    return withoutCode(codeImport, `Importing ${library} ${deeds[cause](subject)}`, place);
  }
  if (isShared) await python.tryLibraries(libraries.map(({ name }) => name));
  for (const { name, place } of libraries) {
    const fault = python.supply.trials.faultOf(name);
    if (fault)
      return withoutCode(codeImport, `In this environment, ${name} ${faults[fault]}`, place);
  }
  return { point: "code", reason: "Importing the code again would give each step the same." };
}

export function changedSince(codeImport: CodeImport, path: string): string {
  const [, installed] = path.split(/[\\/](?:site|dist)-packages[\\/]/);
  const name =
    installed ?? (relative(codeImport.location.workingDirectory, path) || "The project's folder");
  return `${name} changed after the import read it`;
}

export function withoutCode({ python, libraries }: CodeImport, cause: string, place?: Place): Fork {
  const point = libraries.some((name) => !python.supply.trials.faultOf(name))
    ? "libraries"
    : "dagster";
  return { point, reason: `${cause}. So each step imports the code anew.`, place };
}
