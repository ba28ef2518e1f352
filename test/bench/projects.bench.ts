/** Scores what is read from the source of public dbt, dlt and Sling projects. None of their code is run. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, tools } from "../../scripts/setup/checkout.ts";
import { daglensCommand } from "../support/project.ts";
import { factsOf, hashOf, kinds, readRecords, type Recorded } from "./projects/records.ts";
import type { Figure } from "./report.ts";

export function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), "daglens-projects-"));
  try {
    const figures = Object.entries(readRecords()).flatMap(([name, each]) =>
      score(name, each, home),
    );
    return Promise.resolve(figures);
  } finally {
    rmSync(home, { recursive: true });
  }
}

function score(name: string, record: Recorded, home: string): Figure[] {
  const { folder, flags = [], loaded } = record;
  const read = factsOf(
    execFileSync(process.execPath, [daglensCommand, "graph", "--json", ...flags], {
      cwd: join(checkOut(record), folder),
      env: { DAGLENS_HOME: home, HOME: home },
      encoding: "utf8",
    }),
  );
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

/** `DAGLENS_CLONES` may name a folder that has the clones already, each as OWNER+NAME. */
function checkOut({ repository, commit }: Recorded): string {
  const clones = process.env.DAGLENS_CLONES ?? join(tools, "sources");
  const clone = join(clones, repository.replace("/", "+"));
  if (!existsSync(clone)) run("git", "clone", "--quiet", `https://github.com/${repository}`, clone);
  run("git", "-C", clone, "checkout", "--quiet", commit);
  return clone;
}
