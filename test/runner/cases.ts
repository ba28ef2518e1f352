/** Cases that were recorded from Dagster: a folder of code, its commands, and the result. */
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../support/project.ts";

/** Dagster's words for each verb that a case's commands start with. */
export type Verbs = Record<string, string[]>;

export type Replayed = Awaited<ReturnType<typeof replay>>;

export const dagsterVerbs: Verbs = {
  materialize: ["asset", "materialize"],
  run: ["job", "execute"],
};

export function caseFolders(...kinds: string[]) {
  return kinds.flatMap((kind) => {
    const folder = join(import.meta.dirname, "..", "cases", kind);
    const cases = readdirSync(folder, { withFileTypes: true }).filter((entry) =>
      entry.isDirectory(),
    );
    return cases.map(({ name }) => join(folder, name));
  });
}

export function readCase(folder: string) {
  return JSON.parse(readFileSync(join(folder, "case.json"), "utf8"));
}

/** Runs a case's commands in a copy of it, which replaces all that the project held. */
export function replay(folder: string, copy: Project) {
  return runCommands(folder, copy, async (words) => {
    await copy.keepRunner();
    return copy.daglens(...words);
  });
}

/** As `replay`, with Dagster's own command line. */
export function replayInDagster(folder: string, copy: Project, verbs = dagsterVerbs) {
  return runCommands(folder, copy, ([verb, ...flags]) => copy.dagster(...verbs[verb!]!, ...flags));
}

/** What a case in runs/ or isolation/ holds as `expected`. */
export function caseResult({ results, out }: Replayed, runs: unknown[]) {
  return { exits: results.map(({ code }) => (code === 0 ? "zero" : "non-zero")), runs, out };
}

async function runCommands(
  folder: string,
  copy: Project,
  runCommand: (words: string[]) => Promise<{ code: number | null; output: string }>,
) {
  copy.remove(...readdirSync(copy.root));
  cpSync(folder, copy.root, { recursive: true });
  const results = [];
  for (const words of readCase(folder).commands) results.push(await runCommand(words));
  const out =
    copy.read("out.txt") === "" ? undefined : copy.read("out.txt").trimEnd().split(/\r?\n/);
  return { results, out: out?.sort() };
}
