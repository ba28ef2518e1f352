/** `record.ts [NAME…]` runs the named cases, or all, in real Dagster, and rewrites their case.json. */
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { installTestEnvironment } from "../scripts/setup/python.ts";
import {
  caseFolders,
  caseResult,
  dagsterVerbs,
  readCase,
  replayInDagster,
  type Replayed,
  type Verbs,
} from "./runner/cases.ts";
import { startObserver } from "./runner/observer-process.ts";
import { Project } from "./support/project.ts";

interface Generation {
  folders: string[];
  environment: string;
  verbs: Verbs;
  observerScript?: string;
  result(replayed: Replayed, runs: unknown[]): object;
}

const generations: Generation[] = [
  {
    folders: caseFolders("runs", "isolation"),
    environment: "current",
    verbs: dagsterVerbs,
    result: caseResult,
  },
  {
    folders: caseFolders("solids"),
    environment: "solids",
    verbs: { run: ["pipeline", "execute"] },
    observerScript: join(import.meta.dirname, "solids", "observe_pipelines.py"),
    result: ({ results, out }, runs) => ({
      exit: results.map(({ code }) => (code === 0 ? 0 : 1)),
      runs,
      out,
    }),
  },
];

const names = process.argv.slice(2);
const known = generations.flatMap(({ folders }) => folders.map((folder) => basename(folder)));
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No such case in test/cases: ${unknown.join(", ")}`);
  process.exit(2);
}

for (const generation of generations) {
  const chosen = generation.folders.filter(
    (folder) => names.length === 0 || names.includes(basename(folder)),
  );
  if (chosen.length > 0) await record(generation, chosen);
}

async function record(generation: Generation, folders: string[]) {
  const { environment } = generation;
  installTestEnvironment(`${environment}.txt`);
  const observer = startObserver(environment, { script: generation.observerScript });
  for (const folder of folders) {
    const copy = new Project({}, { environment });
    const replayed = await replayInDagster(folder, copy, generation.verbs);
    const changed = writeExpected(
      folder,
      generation.result(replayed, await observer.observe(copy)),
    );
    console.log(`${changed ? "changed  " : "unchanged"} ${basename(folder)}`);
    await copy.close();
  }
  observer.stop();
}

/** Returns whether the file changed. */
function writeExpected(folder: string, expected: object) {
  const file = join(folder, "case.json");
  const before = readFileSync(file, "utf8");
  const after = `${JSON.stringify({ ...readCase(folder), expected }, undefined, 2)}\n`;
  writeFileSync(file, after);
  return after !== before;
}
