/** What `--compare` adds to `materialize`, before its run and after it. */
import { keepForComparison } from "../../app/compare/launch.ts";
import { readReport } from "../../app/compare/report.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { defaultRows, keyOf, type ComparisonFlags } from "../flags/comparison.ts";
import { describeActivity } from "../runs/display.ts";
import type { Comparer, RunFlags } from "../runs/launch.ts";
import { sayingOnInterrupt } from "../terminal/interrupt.ts";
import { printJson } from "../terminal/print.ts";
import { printComparison } from "./show.ts";

const goesOn = "The comparison goes on. `daglens compare` will show it.";

export function comparerFor(flags: RunFlags & ComparisonFlags): Comparer {
  const { outdated, json, rows = defaultRows } = flags;
  return async ({ calls, on }, request) => {
    // Until the launch, Ctrl-C simply ends the command, and nothing runs.
    console.error("Keeping the old values…");
    const importing = on("onImporting", ({ location, isImporting, activity }) => {
      if (isImporting) console.error(describeActivity(activity ?? `importing ${location.name}`));
    });
    const keeping = keepForComparison(calls, { ...request, outdated, key: keyOf(flags) });
    const kept = valueOf(await keeping.finally(() => importing.dispose()));
    return {
      compareAfter: kept.compareAfter,
      async print(hasRun) {
        if (!hasRun) return json ? printJson([]) : undefined;
        const comparison = valueOf(
          await sayingOnInterrupt(goesOn, calls.comparison({ id: kept.id })),
        );
        const reports = await readReport(calls, comparison, { rows });
        if (!json) console.log();
        printComparison(comparison, reports, flags);
      },
    };
  };
}
