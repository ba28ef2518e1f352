/** Words the plan of `--outdated` for a terminal. */
import { counted } from "../../common/model/counted.ts";
import {
  describePlan,
  describeWhy,
  subjectOf,
  type Decision,
  type RerunPlan,
} from "../../common/model/rerun.ts";
import { colors } from "../terminal/colors.ts";

const maxSkipsShown = 20;
const maxNameWidth = 40;

const labels = { run: colors.green("run  "), maybe: "maybe", skip: colors.dim("skip ") };

/** Unless `isComplete`, a long list of assets that are simply up to date is cut short. */
export function planLines(plan: RerunPlan, isComplete: boolean): string[] {
  const isPlain = ({ why }: Decision): boolean => why.reason === "fresh" && !why.behind;
  const left = new Set(isComplete ? [] : plan.decisions.filter(isPlain).slice(maxSkipsShown));
  const shown = plan.decisions.filter((each) => !left.has(each));
  const widest = shown.reduce((most, each) => Math.max(most, subjectOf(each).length), 0);
  const width = Math.min(widest, maxNameWidth);
  const more = `  and ${counted(left.size, "more asset")} to skip, which --dry-run lists`;
  return [
    `${describePlan(plan)}.`,
    ...shown.map(
      (each) => `  ${labels[each.action]}  ${subjectOf(each).padEnd(width)}  ${describeWhy(each)}`,
    ),
    ...(left.size > 0 ? [colors.dim(more)] : []),
  ];
}

/** For a verdict that a run has come to. A check follows its asset, and needs no line. */
export function verdictLines(decisions: Decision[]): string[] {
  return decisions
    .filter(({ check }) => check === undefined)
    .map((each) =>
      each.action === "skip"
        ? colors.dim(`- ${each.asset} skipped: ${describeWhy(each)}`)
        : `→ ${each.asset} runs: ${describeWhy(each)}`,
    );
}
