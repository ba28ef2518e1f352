/** Chooses the latest point from which a fork gives what a fresh interpreter would. */
import type { RunDetails } from "../../common/model/run.ts";
import type { Answer } from "./contract/calls.ts";

const phrases: Record<string, string> = {
  thread: "starts a thread",
  descriptor: "keeps a file or connection open",
  process: "starts a process",
  "process id": "reads its process id",
  "child signal": "handles SIGCHLD",
  environment: "sets environment variables",
  randomness: "draws or seeds random numbers",
  "temporary file": "makes a temporary file",
};

export function chooseForkPoint(
  forks: boolean,
  { effects, openFiles, libraries }: Answer<"effects">,
): RunDetails["fork"] {
  if (!forks) {
    return { point: "none", reason: "Forking is off, so each step gets a new interpreter." };
  }
  if (effects.length === 0) {
    return { point: "code", reason: "Importing the code has no effect that steps could share." };
  }
  const words: typeof phrases = {
    ...phrases,
    ...(openFiles[0] && { descriptor: `keeps ${openFiles[0]} open` }),
  };
  const deeds = new Intl.ListFormat("en").format(effects.map((kind) => words[kind] ?? kind));
  return withoutCode(libraries, `Importing the code ${deeds}`);
}

export function withoutCode(libraries: string[], cause: string): RunDetails["fork"] {
  const point = libraries.length > 0 ? "libraries" : "dagster";
  return { point, reason: `${cause}, so each step imports it anew.` };
}
