/** What several sections measure, on either way of starting steps. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../scripts/setup/checkout.ts";
import { dedent, type Project } from "../support/project.ts";
import { medianOf } from "./report.ts";
import { timeDaglens, timeDagster } from "./sides.ts";

export const example = readFileSync(join(root, "examples", "bike-hire", "definitions.py"), "utf8");

export const day =
  "materialize -f definitions.py --select dock_logs,trips --partition 2025-06-01".split(" ");

export const chain = (length: number) =>
  dedent(`
    import dagster as dg
    def nothing() -> None: ...
    def link(n):
        return dg.asset(name=f"a{n}", deps=[f"a{n - 1}"] if n else [])(nothing)
    defs = dg.Definitions(
        assets=[link(n) for n in range(${length})],
        jobs=[
            dg.define_asset_job("job"),
            dg.define_asset_job("in_process", executor_def=dg.in_process_executor),
        ],
    )`);

export const job = (name: string) => ["-f", "definitions.py", "-j", name];

/** The slope between two lengths, so that Dagster's start-up does not count against it. */
export async function dagsterPerStep(project: Project, name: string, steps: number) {
  const times = [];
  for (const length of [1, 1 + steps]) {
    project.write({ "definitions.py": chain(length) });
    times.push(await timeDagster(project, "job", "execute", ...job(name)));
  }
  return (times[1]! - times[0]!) / steps;
}

/** Of a generated warehouse. */
export const firstTable = {
  file: "warehouse/tables/area_0.py",
  materialize: ["materialize", "-f", "definitions.py", "--select", "table_0"],
};

/** Each edit is saved at once after the run before it, and `pause` passes before its own run. */
export function timeBodyEdits(project: Project, samples: number, pause?: number) {
  let edition = 0;
  return medianOf(samples, async () => {
    project.edit(firstTable.file, `"edition ${edition}"`, `"edition ${++edition}"`);
    await sleep(pause);
    const time = await timeDaglens(project, ...firstTable.materialize);
    if (!project.read("out.txt").endsWith(`edition ${edition}`))
      throw new Error("It ran old code.");
    return time;
  });
}
