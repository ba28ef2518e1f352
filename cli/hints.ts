/** A problem's words serve the editor too, so the flag that leads out of it is named here. */
import { remedyFor, type Remedy } from "../app/launch/remedy.ts";
import { describeProblem, type Problem } from "../common/protocol/problem.ts";

const hints: Partial<Record<Remedy, string>> = {
  "choose-python": "Name one with --python.",
  "choose-location": "Choose with --location.",
  "add-partition": "Add one with `daglens partitions add NAME KEY`.",
  "run-whole": "Use --all.",
};

export function describeWithHint(problem: Problem): string {
  const remedy = remedyFor(problem);
  const lacksPartition = problem.kind === "refused" && problem.code === "partition-needed";
  const hint = lacksPartition ? "Use --partition or --latest." : remedy && hints[remedy];
  return [describeProblem(problem), hint].filter(Boolean).join(" ");
}
