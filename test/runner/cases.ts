/** Replays cases that were recorded from Dagster: a folder of code, its commands, and the result. */
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import type { Options } from "../support/project.ts";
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

/** Runs a case's commands in a copy of it. */
export async function replay(folder: string, options: Options) {
  const copy = project({}, options);
  cpSync(folder, copy.root, { recursive: true });
  // One connection keeps the runner up between the commands, however busy the machine is.
  await copy.runner();
  const results = [];
  for (const words of readCase(folder).commands) results.push(await copy.daglens(...words));
  const out = copy.read("out.txt") === "" ? undefined : copy.read("out.txt").trimEnd().split("\n");
  return { copy, results, out: out?.sort() };
}

export function testCases(folders: string[], options: Options = {}) {
  const observe = dagsterObserver(options.environment);
  test.for(folders.map((folder) => [basename(folder), folder] as const))(
    "%s",
    async ([, folder]) => {
      const { copy, results, out } = await replay(folder, options);
      const exits = results.map(({ code }) => (code === 0 ? "zero" : "non-zero"));
      const output = results.map((result) => result.output).join("\n");
      expect({ exits, runs: await observe(copy), out }, output).toEqual(readCase(folder).expected);
    },
  );
}
