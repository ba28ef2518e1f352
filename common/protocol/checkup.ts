/** The doctor's report, which the terminal and the editor each draw in their own way. */
import { counted } from "../model/counted.ts";
import { describeProblem, type Problem } from "./problem.ts";

export interface Checkup {
  sections: Section[];
}

/** The machine, a folder's project files, or the code locations that share a root and a Python. */
export interface Section {
  title: string;
  root?: string;
  findings: Finding[];
}

export interface Finding {
  subject: keyof typeof subjectLabels;
  /** An error stops a run. What is unchecked could not be looked at. */
  state: "ok" | "error" | "unchecked";
  /** A path, a version, or a few words. */
  found: string;
  /** What is wrong and the way out, or else a remark. It never quotes a file, which may be secret. */
  message?: string;
  /** What a run would be refused with. */
  problem?: Problem;
}

export const subjectLabels = {
  daglens: "Daglens",
  node: "Node",
  system: "System",
  project: "Project",
  location: "Code location",
  interpreter: "Interpreter",
  dagster: "Dagster",
  patches: "Patches",
  instance: "Instance",
  store: "Store",
  runner: "Runner",
};

export function findingOf(subject: Finding["subject"], found: string, problem?: Problem): Finding {
  if (!problem) return { subject, state: "ok", found };
  return { subject, state: "error", found, message: describeProblem(problem), problem };
}

export function isHealthy(checkup: Checkup): boolean {
  return countOf(checkup, "error") === 0;
}

export function describeVerdict(checkup: Checkup): string {
  const errors = countOf(checkup, "error");
  const verdict = errors > 0 ? `Found ${counted(errors, "problem")}.` : "No problems found.";
  return countOf(checkup, "unchecked") > 0 ? `${verdict} Not everything was checked.` : verdict;
}

function countOf({ sections }: Checkup, wanted: Finding["state"]): number {
  return sections.flatMap(({ findings }) => findings).filter(({ state }) => state === wanted)
    .length;
}
