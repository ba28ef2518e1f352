/** Scores what is read from the source of public dbt, dlt and Sling projects. None of their code is run. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { daglensCommand } from "../support/project.ts";
import { fromGitHub } from "./github.ts";
import { factsOf, hashOf, kinds, readRecords, type Recorded } from "./projects/records.ts";
import type { Figure } from "./report.ts";

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, record] of Object.entries(readRecords()))
    figures.push(...score(name, record, await graphOf(record)));
  return figures;
}

/** The whole repository is copied, since a dbt project may lie beside the code location. */
async function graphOf({ repository, commit, folder, flags = [] }: Recorded): Promise<string> {
  const project = fromGitHub(repository, commit);
  const options = { cwd: join(project.root, folder), env: project.env, encoding: "utf8" } as const;
  try {
    return execFileSync(process.execPath, [daglensCommand, "graph", "--json", ...flags], options);
  } finally {
    await project.close();
  }
}

function score(name: string, { loaded }: Recorded, graph: string): Figure[] {
  const read = factsOf(graph);
  const scores = kinds.map((kind) => {
    const truth = new Set(loaded[kind].split(" ").filter(Boolean));
    const wrong = read[kind].filter((fact) => !truth.has(hashOf(fact)));
    return { kind, all: truth.size, right: read[kind].length - wrong.length, wrong };
  });
  const wrong = scores.flatMap((each) => each.wrong);
  return [
    {
      name: `${name}, read of its worst kind`,
      value: Math.min(...scores.map(({ all, right }) => (all ? (100 * right) / all : 100))),
      unit: "%",
      detail: scores.map(({ kind, all, right }) => `${right} of ${all} ${kind}`).join(", "),
      target: { atLeast: 95 },
    },
    {
      name: "  wrong",
      value: wrong.length,
      unit: "facts",
      detail: wrong.join("; ") || "none",
      target: { atMost: 0 },
    },
  ];
}
