import {
  readReport,
  reportAsJson,
  uncomparedAsJson,
  type ValueReport,
} from "../../app/compare/report.ts";
import { visibleLine } from "../../common/model/cell-text.ts";
import { describeEnding } from "../../common/model/comparison-words.ts";
import { isCompared, type Comparison } from "../../common/model/comparison.ts";
import { refusal, valueOf } from "../../common/protocol/problem-error.ts";
import { Refusal } from "../exit.ts";
import { defaultRows, keyOf, type ComparisonFlags } from "../flags/comparison.ts";
import type { ChoiceFlags } from "../flags/project.ts";
import { historyRoot } from "../locations.ts";
import { withRunner } from "../runner.ts";
import { printJson } from "../terminal/print.ts";
import { headline, valueLines } from "./lines.ts";

export async function showLastComparison(
  assets: string[],
  flags: ComparisonFlags & ChoiceFlags,
): Promise<void> {
  await withRunner(await historyRoot(flags), async ({ calls }) => {
    const comparison = valueOf(await calls.comparison({}));
    const choices: string[] = comparison.values.map(({ asset }) => asset);
    const asset = assets.find((each) => !choices.includes(each));
    if (asset !== undefined)
      throw refusal("not-in-comparison", { asset }, { given: asset, choices });
    const key = keyOf(flags);
    const reports = await readReport(calls, comparison, {
      rows: flags.rows ?? defaultRows,
      key,
      isWanted: (value) => assets.length === 0 || assets.includes(value.asset),
    });
    const tables = reports.flatMap(({ value }) =>
      value.kind === "table" && !value.isFirst ? value : [],
    );
    const [misfit] = key && tables.every(({ keyProblem }) => keyProblem) ? tables : [];
    if (misfit?.keyProblem) throw new Refusal(visibleLine(misfit.keyProblem));
    printComparison(comparison, reports, flags);
  });
}

/** Plain JSON has only what was compared, so standard error tells of the rest. */
export function printComparison(
  comparison: Comparison,
  reports: ValueReport[],
  { json, listAll, rows = defaultRows }: ComparisonFlags,
): void {
  const ending = describeEnding(comparison);
  if (json) {
    const others = reports.filter(({ value }) => !isCompared(value));
    const notices = [
      ending,
      ...others.map(({ value }) => headline(value)),
      ...reports.flatMap((it) => it.notices.map(visibleLine)),
    ];
    for (const notice of notices) if (notice) console.error(notice);
    const uncompared = listAll ? uncomparedAsJson(reports) : [];
    const noCounts = { key: [], rows: null, columns: null };
    printJson([...reportAsJson(reports), ...uncompared.map((it) => ({ ...it, ...noCounts }))]);
    return;
  }
  if (ending) console.log(ending);
  console.log(
    reports
      .flatMap((report) => valueLines(report, rows))
      .join("\n")
      .trimEnd(),
  );
}
