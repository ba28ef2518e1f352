/** Replays cases that were recorded from Dagster: a folder of code, its commands, and the result. */
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project, sharedProject } from "../support/fixtures.ts";
import type { Options, Project } from "../support/project.ts";
import { dagsterObserver } from "./observer.ts";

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
export async function replay(folder: string, copy: Project) {
  copy.remove(...readdirSync(copy.root));
  cpSync(folder, copy.root, { recursive: true });
  // One connection keeps the runner up between the commands, however busy the machine is.
  await copy.runner();
  const results = [];
  for (const words of readCase(folder).commands) results.push(await copy.daglens(...words));
  const out = copy.read("out.txt") === "" ? undefined : copy.read("out.txt").trimEnd().split("\n");
  return { results, out: out?.sort() };
}

export function testCases(folders: string[], options: Options = {}) {
  const observe = dagsterObserver(options.environment, { empties: true });
  const warm = sharedProject({}, options);
  test.for(folders.map((folder) => [basename(folder), folder] as const))(
    "%s",
    async ([, folder]) => {
      // What a Python has imported before is the very subject of these, so each gets its own.
      const copy = basename(dirname(folder)) === "isolation" ? project({}, options) : warm;
      const { results, out } = await replay(folder, copy);
      const exits = results.map(({ code }) => (code === 0 ? "zero" : "non-zero"));
      const output = results.map((result) => result.output).join("\n");
      expect({ exits, runs: await observe(copy), out }, output).toEqual(readCase(folder).expected);
    },
  );
}
